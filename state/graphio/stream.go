package graphio

import (
	"errors"
	"io"
	"iter"

	"tggsolve/state/graph"
)

// DecodeEach is [Decode] for a file that may hold several graphs, as one in graph6 or sparse6 does. Each of several
// is named as a shape, such as "graph6:CV". An invalid one is yielded with its name and its error, and the rest follow.
func DecodeEach(name string, r io.Reader, options Options) iter.Seq2[Input, error] {
	return func(yield func(Input, error) bool) {
		if err := options.validate(); err != nil {
			yield(Input{Name: name}, err)
			return
		}
		file, err := readSourceFile(name, r, options)
		var graphLines []line
		if err == nil && (file.options.Format == Graph6 || file.options.Format == Sparse6) {
			graphLines, err = listGraph6Lines(file.source)
		}
		if err != nil {
			yield(Input{Name: name}, addFileName(name, err))
			return
		}
		if len(graphLines) <= 1 {
			in, err := file.decode()
			in.Name = name
			yield(in, addFileName(name, err))
			return
		}
		for _, graphLine := range graphLines {
			in, err := sourceFile{source: graphLine.text, options: file.options}.decode()
			in.Name = "graph6:" + TrimGraph6(graphLine.text)
			if located, ok := errors.AsType[*graph.SyntaxError](err); ok {
				err = located.Err
			}
			if !yield(in, addFileName(name, addLineNumber(graphLine.number, err))) {
				return
			}
		}
	}
}

// listGraph6Lines returns the lines that are neither blank nor comments.
func listGraph6Lines(source string) (lines []line, err error) {
	for current := range (line{number: 1, rest: source}).iterateLines() {
		if TrimGraph6(current.text) == "" {
			continue
		}
		if len(lines) == maxRangeLength {
			return nil, &graph.LimitError{Resource: graph.Size, Quantity: "the graph count", Limit: maxRangeLength}
		}
		lines = append(lines, current)
	}
	return lines, nil
}
