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
	file, err := readSourceFile(name, r, options)
	if err != nil {
		return Input{}, addFileName(name, err)
	}
	in, err := file.decode()
	if err != nil {
		return Input{}, addFileName(name, err)
	}
	in.Name = name
	return in, nil
}

// addFileName returns err as a [*graph.SyntaxError] in the named file, or nil for nil.
func addFileName(name string, err error) error {
	if err == nil {
		return nil
	}
	syntaxErr, ok := errors.AsType[*graph.SyntaxError](err)
	if !ok {
		syntaxErr = &graph.SyntaxError{Err: err}
	}
	syntaxErr.File = name
	return syntaxErr
}

// A sourceFile is the content of a graph file whose format is known.
type sourceFile struct {
	raw     []byte
	source  string // raw, as text
	options Options
}

func readSourceFile(name string, r io.Reader, options Options) (file sourceFile, err error) {
	file.options = options
	file.raw, err = text.ReadBytes(r, MaxFileBytes)
	if err == nil {
		file.source, err = decodeSource(file.raw, "utf-8")
	}
	if err == nil && options.Format == Auto {
		file.options.Format, err = detectFormat(name, file.source)
	}
	return file, err
}

func (f sourceFile) decode() (Input, error) {
	b := &builder{Options: f.options}
	var err error
	switch f.options.Format {
	case JSON:
		err = b.readJSON(f.source)
	case GraphML:
		err = b.readGraphML(f.source, f.raw)
	case DOT:
		err = b.readDOT(f.source, f.raw)
	case Graph6, Sparse6:
		err = b.readGraph6(f.source)
	default:
		err = b.readText(f.source)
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
