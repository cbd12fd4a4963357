package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"tggsolve/ctmc"
	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

// dotLabelEscapes keeps Graphviz from reading an escape such as \N, or an entity such as &lt;, in a name.
var dotLabelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func escapeDOTLabel(label string) string { return dotLabelEscapes.Replace(text.EscapeControls(label)) }

// WriteDOT writes the state diagram for Graphviz. Each state shows the vertices' weights or labels.
func (c Chain) WriteDOT(ctx context.Context, output io.Writer) error {
	chain, err := c.compile()
	if err != nil {
		return err
	}
	order := "in the order of the results"
	if c.Points != nil {
		order = "by x and then y"
	}
	// The header stays in the buffer if the chain is rejected.
	w := bufio.NewWriterSize(output, writeBufferBytes)
	fmt.Fprintf(w, "// %s\n", chain.formatTitle())
	content := "weights"
	if chain.election.FormatLabel != nil {
		content = "labels"
	}
	fmt.Fprintf(w, "// A state lists the %s of the vertices %s, with - for a removed vertex.\n", content, order)
	w.WriteString("digraph election {\n  node [shape=box];\n")
	err = chain.visitStates(ctx, func(node ctmc.Node) error {
		if v := node.FindLeader(); v != graph.None {
			label := escapeDOTLabel(chain.formatLabel(v))
			fmt.Fprintf(w, "  s%d [label=\"elected %s\", peripheries=2];\n", node.Index+1, label)
		} else {
			labels := node.Election.FormatState(node.GetState(), chain.Order)
			fmt.Fprintf(w, "  s%d [label=\"%s\"];\n", node.Index+1, escapeDOTLabel(labels))
		}
		for _, arc := range node.Incoming {
			rate := arc.Rate.String()
			if strings.Contains(rate, "/") {
				rate = `"` + rate + `"`
			}
			_, err := fmt.Fprintf(w, "  s%d -> s%d [label=%s];\n", arc.Source+1, node.Index+1, rate)
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	w.WriteString("}\n")
	return w.Flush()
}
