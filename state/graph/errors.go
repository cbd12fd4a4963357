package graph

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A SyntaxError locates an error in a graph file, a rule file or a census file.
type SyntaxError struct {
	File string
	Line int // from 1, or 0 if the error concerns the whole file
	Err  error
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s: line %d: %v", e.File, e.Line, e.Err)
}

func (e *SyntaxError) Unwrap() error { return e.Err }

// A ClassError rejects a graph that is outside the class of a rule set.
type ClassError struct {
	Class    string // with its article, such as "a tree"
	Witness  string // a clause that the vertices complete, such as "it has the cycle"
	Vertices []int
}

func (e *ClassError) Error() string { return e.FormatWithLabels(strconv.Itoa) }

// FormatWithLabels returns the message, with getLabel naming the vertices.
func (e *ClassError) FormatWithLabels(getLabel func(v int) string) string {
	const maxListedVertices = 20
	var labels []string
	for _, v := range e.Vertices[:min(len(e.Vertices), maxListedVertices)] {
		labels = append(labels, getLabel(v))
	}
	if len(e.Vertices) > maxListedVertices {
		labels = append(labels, fmt.Sprintf("... (%d vertices)", len(e.Vertices)))
	}
	return strings.TrimSpace(fmt.Sprintf("the graph is not %s: %s %s", e.Class, e.Witness, strings.Join(labels, ", ")))
}

// A RuleError is a failure of a rule or a rate law in one state.
type RuleError struct {
	RulesName string
	Vertex    int      // whose moves were evaluated, or [None]
	Labels    []string // by vertex; "-" for a removed one
	Err       error
}

func (e *RuleError) Error() string { return e.FormatInOrder(nil, strconv.Itoa) }

// FormatInOrder returns the message, with the labels in this order, or by index
// if it is nil, and with nameVertex naming the vertex.
func (e *RuleError) FormatInOrder(order []int, nameVertex func(v int) string) string {
	const maxListedLabels = 40
	message := fmt.Sprintf("rule set %q: %v", e.RulesName, e.Err)
	if located, ok := errors.AsType[*SyntaxError](e.Err); ok {
		message = located.Error()
	}
	if e.Vertex == None {
		return message + " (in the initial state)"
	}
	labels := slices.Clone(e.Labels[:min(len(e.Labels), maxListedLabels)])
	for i := 0; i < len(labels) && len(order) == len(e.Labels); i++ {
		labels[i] = e.Labels[order[i]]
	}
	if len(labels) < len(e.Labels) {
		labels = append(labels, "...")
	}
	return fmt.Sprintf("%s (at vertex %s, in the state %s)", message, nameVertex(e.Vertex), labels)
}

func (e *RuleError) Unwrap() error { return e.Err }
