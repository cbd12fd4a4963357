package graphio

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"tggsolve/internal/text"
	"tggsolve/state/graph"
)

// MaxFileBytes is the limit on the size of a graph file.
const MaxFileBytes = 256 << 20

// Decode reads a graph file from r. The extension of name may select the format.
// An error in the file is a [*graph.SyntaxError].
func Decode(name string, r io.Reader, options Options) (Input, error) {
	if err := options.validate(); err != nil {
		return Input{}, err
	}
	in, err := decodeInput(name, r, options)
	if err != nil {
		syntaxErr, ok := errors.AsType[*graph.SyntaxError](err)
		if !ok {
			syntaxErr = &graph.SyntaxError{Err: err}
		}
		syntaxErr.File = name
		return Input{}, syntaxErr
	}
	in.Name = name
	return in, nil
}

func decodeInput(name string, r io.Reader, options Options) (Input, error) {
	raw, err := text.ReadBytes(r, MaxFileBytes)
	if err != nil {
		return Input{}, err
	}
	source, err := decodeSource(raw, "utf-8")
	if err != nil {
		return Input{}, err
	}
	if options.Format == Auto {
		options.Format, err = detectFormat(name, source)
		if err != nil {
			return Input{}, err
		}
	}
	b := &builder{Options: options}
	switch options.Format {
	case JSON:
		err = b.readJSON(source)
	case GraphML:
		err = b.readGraphML(source, raw)
	case DOT:
		err = b.readDOT(source, raw)
	case Graph6, Sparse6:
		err = b.readGraph6(source)
	default:
		err = b.readText(source)
	}
	if err != nil {
		return Input{}, err
	}
	return b.buildInput()
}

// decodeSource returns the text of a file in the given charset, without Markdown code fences.
func decodeSource(raw []byte, charset string) (string, error) {
	encoding, err := htmlindex.Get(charset)
	if err != nil { // Graphviz also spells latin-1 and big-5
		encoding, err = htmlindex.Get(strings.ReplaceAll(charset, "-", ""))
	}
	if err != nil {
		return "", fmt.Errorf("the file declares the unknown encoding %s", text.QuotePrefix(charset))
	}
	source, err := text.Decode(raw, encoding)
	if err != nil {
		return "", fmt.Errorf("%w; %s", err, supportedFormats)
	}
	if strings.Contains(source, "```") {
		source = codeFencePattern().ReplaceAllString(source, "")
	}
	if strings.TrimSpace(source) == "" {
		return "", errEmpty
	}
	return source, nil
}

const supportedFormats = "the supported formats are points, edges, picture, adjlist, json, graphml, dot, " +
	"graph6 and sparse6"

var errEmpty = errors.New("the file is empty: it has no points, edges or picture")

// codeFencePattern matches the lines around text that was pasted from Markdown.
var codeFencePattern = compileLazily("(?m)^ *```+\\w* *$")

func newLineError(lineNumber int, format string, args ...any) error {
	return &graph.SyntaxError{Line: lineNumber, Err: fmt.Errorf(format, args...)}
}

// addLineNumber locates err, unless it is nil or already has a line.
func addLineNumber(lineNumber int, err error) error {
	if _, hasLine := errors.AsType[*graph.SyntaxError](err); err == nil || hasLine {
		return err
	}
	return &graph.SyntaxError{Line: lineNumber, Err: err}
}

// addHint appends hint to the message of err, and keeps its line.
func addHint(err error, hint string) error {
	if syntaxErr, ok := errors.AsType[*graph.SyntaxError](err); ok {
		return newLineError(syntaxErr.Line, "%w; %s", syntaxErr.Err, hint)
	}
	return fmt.Errorf("%w; %s", err, hint)
}

func newRowError(row line, cause error) error {
	return newLineError(row.number, "damaged row %s: %w", text.QuotePrefix(row.text), cause)
}
