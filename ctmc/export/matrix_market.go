package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"

	"tggsolve/ctmc"
)

// WriteMatrixMarket writes the generator Q in coordinate format, with states numbered
// from 1. The header needs the totals, so the states are enumerated twice.
func (c Chain) WriteMatrixMarket(ctx context.Context, output io.Writer) error {
	chain, err := c.compile()
	if err != nil {
		return err
	}
	summary, err := chain.summarizeStates(ctx)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(output, writeBufferBytes)
	chain.writeMatrixHeader(w, summary)
	err = chain.visitStates(ctx, func(node ctmc.Node) error {
		entries := w.AvailableBuffer()
		for _, arc := range node.Incoming {
			entries = appendMatrixEntry(entries, arc.Source, node.Index, int64(arc.Rate))
		}
		if node.ExitRate != 0 {
			entries = appendMatrixEntry(entries, node.Index, node.Index, -int64(node.ExitRate))
		}
		_, err := w.Write(entries)
		return err
	})
	if err != nil {
		return err
	}
	return w.Flush()
}

func (c *compiledChain) writeMatrixHeader(w *bufio.Writer, summary chainSummary) {
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate integer general\n%% %s\n", c.formatTitle())
	w.WriteString("% The generator: row i, column j is the rate from state i to state j. State 1 is the initial one.\n")
	if c.Points != nil {
		w.WriteString("% Each line \"elected X Y S\" says that state S elects the vertex (X,Y).\n")
	} else {
		w.WriteString("% Each line \"elected NAME S\" says that state S elects the vertex NAME, which is quoted.\n")
	}
	for _, v := range c.Order {
		vertex := c.formatCommentLabel(v)
		if c.Points != nil {
			vertex = fmt.Sprint(c.Points[v][0], c.Points[v][1])
		}
		for _, index := range summary.leaderStates[v] {
			fmt.Fprintf(w, "%% elected %s %d\n", vertex, index+1)
		}
	}
	fmt.Fprintln(w, summary.stateCount, summary.stateCount, summary.nonZeroCount)
}

func appendMatrixEntry(dst []byte, row, column int, value int64) []byte {
	dst = append(strconv.AppendInt(dst, int64(row+1), 10), ' ')
	dst = append(strconv.AppendInt(dst, int64(column+1), 10), ' ')
	return append(strconv.AppendInt(dst, value, 10), '\n')
}
