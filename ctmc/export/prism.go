package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"tggsolve/ctmc"
	"tggsolve/state/graph"
)

// noCommand is the body of a module without transitions, because a module needs a command.
const noCommand = "  [] false -> 1 : true;\n"

// WritePRISM writes a model in the PRISM language, which Storm also reads. It has a
// label elected_I for each vertex, and the reward structure "time".
//
// Under a [graph.WeightTransfer] the model has a variable for each vertex, and a guarded command for each
// vertex and receiver. It lists the states instead under any other rule, if guards would have to be derived
// for a vertex with more than 16 dependencies, or if it would have to evaluate a rate expression.
func (c Chain) WritePRISM(ctx context.Context, output io.Writer) error {
	chain, err := c.compile()
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(output, writeBufferBytes)
	if encoder, ok := newVertexEncoder(chain); ok {
		err = encoder.writeModel(ctx, w)
	} else {
		err = chain.writeExplicitModel(ctx, w)
	}
	if err != nil {
		return err
	}
	w.WriteString("\nrewards \"time\"\n  true : 1;\nendrewards\n")
	return w.Flush()
}

// WriteProperties writes the queries for each vertex's probability of election, and for the mean duration.
func (c Chain) WriteProperties(output io.Writer) error {
	chain, err := c.compile()
	if err != nil {
		return err
	}
	w := bufio.NewWriter(output)
	fmt.Fprintf(w, "// %s\n// Each vertex's probability of election, then the mean duration.\n", chain.formatTitle())
	for number, v := range chain.Order {
		fmt.Fprintf(w, "P=? [ F \"elected_%d\" ]; // %s\n", number, chain.formatCommentLabel(v))
	}
	w.WriteString("R{\"time\"}=? [ F \"deadlock\" ];\n")
	return w.Flush()
}

func (c *compiledChain) writeModelHeader(w *bufio.Writer, variableDescription string) {
	fmt.Fprintf(w, "// %s\n// %s. Storm needs --prismcompat.\nctmc\n\n", c.formatTitle(), variableDescription)
}

func (c *compiledChain) writeLeaderLabels(w *bufio.Writer, formatCondition func(v int) string) {
	for number, v := range c.Order {
		fmt.Fprintf(w, "label \"elected_%d\" = %s; // %s\n", number, formatCondition(v), c.formatCommentLabel(v))
	}
}

// writeExplicitModel writes a model with one variable, and a command for each transition.
func (c *compiledChain) writeExplicitModel(ctx context.Context, w *bufio.Writer) error {
	summary, err := c.summarizeStates(ctx)
	if err != nil {
		return err
	}
	c.writeModelHeader(w, "s is the number of the state, as in the other exports")
	fmt.Fprintf(w, "module election\n  s : [0..%d] init 1;\n\n", summary.stateCount)
	if summary.stateCount == 1 {
		w.WriteString(noCommand)
	}
	err = c.visitStates(ctx, func(node ctmc.Node) error {
		for _, arc := range node.Incoming {
			_, err := fmt.Fprintf(w, "  [] s=%d -> %s : (s'=%d);\n", arc.Source+1, formatRate(arc.Rate), node.Index+1)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.WriteString("endmodule\n\n")
	c.writeLeaderLabels(w, func(v int) string {
		if number := summary.leaderStates[v]; number != 0 {
			return "s=" + strconv.Itoa(number)
		}
		return "false"
	})
	return nil
}

// formatRate returns an expression for rate. A literal with a decimal point may exceed the range
// of an integer, and makes the division one of rationals in every tool.
func formatRate(rate graph.Fraction) string {
	if value, ok := rate.Int64(); ok && value <= math.MaxInt32 {
		return rate.String()
	}
	return strings.Replace(rate.String(), "/", ".0/", 1) + ".0"
}
