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

// WriteDOT writes the state diagram for Graphviz. Each state shows the vertices' weights.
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
	fmt.Fprintf(w, "// A state lists the weights of the vertices %s, with - for a removed vertex.\n", order)
	w.WriteString("digraph election {\n  node [shape=box];\n")
	err = chain.visitStates(ctx, func(node ctmc.Node) error {
		if v := node.FindLeader(); v != graph.None {
			label := dotLabelEscapes.Replace(text.EscapeControls(chain.getLabel(v)))
			fmt.Fprintf(w, "  s%d [label=\"elected %s\", peripheries=2];\n", node.Index+1, label)
		} else {
			fmt.Fprintf(w, "  s%d [label=\"%s\"];\n", node.Index+1, node.GetState().FormatWeights(chain.Order))
		}
		for _, arc := range node.Incoming {
			_, err := fmt.Fprintf(w, "  s%d -> s%d [label=%d];\n", arc.Source+1, node.Index+1, arc.Rate)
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
