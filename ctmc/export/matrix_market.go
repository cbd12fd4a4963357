package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"

	"tggsolve/ctmc"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// WriteMatrixMarket writes the generator Q in coordinate format, with states numbered
// from 1. The header needs the totals, so the states are enumerated twice.
// It writes nothing if a rate is outside the range of a double.
func (c Chain) WriteMatrixMarket(ctx context.Context, output io.Writer) error {
	chain, err := c.compile()
	if err != nil {
		return err
	}
	summary, err := chain.summarizeStates(ctx)
	if err != nil {
		return err
	}
	if summary.extremeRate.Sign() != 0 {
		return fmt.Errorf("the rate %v is outside the range of a double, which Matrix Market needs; "+
			"a PRISM model holds it exactly", numeral.RoundRat(summary.extremeRate.Rat(), 3))
	}
	w := bufio.NewWriterSize(output, writeBufferBytes)
	chain.writeMatrixHeader(w, summary)
	err = chain.visitStates(ctx, func(node ctmc.Node) error {
		entries := w.AvailableBuffer()
		for _, arc := range node.Incoming {
			entries = appendMatrixEntry(entries, arc.Source, node.Index, arc.Rate)
		}
		if exitRate := node.ExactExitRate(); exitRate.Sign() != 0 {
			entries = appendMatrixEntry(entries, node.Index, node.Index, graph.Fraction{}.Sub(exitRate))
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
	field := "integer"
	if summary.hasFractions {
		field = "real"
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate %s general\n%% %s\n", field, c.formatTitle())
	if summary.hasFractions {
		w.WriteString("% A rate that is not an integer is rounded to the nearest double.\n")
	}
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
		if number := summary.leaderStates[v]; number != 0 {
			fmt.Fprintf(w, "%% elected %s %d\n", vertex, number)
		}
	}
	fmt.Fprintln(w, summary.stateCount, summary.stateCount, summary.nonZeroCount)
}

func appendMatrixEntry(dst []byte, row, column int, value graph.Fraction) []byte {
	dst = append(strconv.AppendInt(dst, int64(row+1), 10), ' ')
	dst = append(strconv.AppendInt(dst, int64(column+1), 10), ' ')
	if integer, ok := value.Int64(); ok {
		return append(strconv.AppendInt(dst, integer, 10), '\n')
	}
	nearest, _ := value.Rat().Float64()
	return append(strconv.AppendFloat(dst, nearest, 'g', -1, 64), '\n')
}
