// Package text decodes text files, and escapes users' text for messages.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tggsolve/state/graph"
)

// ErrNotText rejects a file that has a NUL character.
var ErrNotText = errors.New("the file is not plain text: it has a NUL byte, as in a workbook, a compressed " +
	"file, or UTF-16 without a byte-order mark; save it as CSV or UTF-8")

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// ReadAll returns the text of r, as [Decode] does for UTF-8.
func ReadAll(r io.Reader, maxBytes int64) (string, error) {
	raw, err := ReadBytes(r, maxBytes)
	if err != nil {
		return "", err
	}
	return Decode(raw, xunicode.UTF8)
}

// ReadBytes returns the content of r, or a [*graph.LimitError] if it is longer than maxBytes.
func ReadBytes(r io.Reader, maxBytes int64) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if int64(len(raw)) > maxBytes {
		return nil, &graph.LimitError{Resource: graph.FileSize, Quantity: "the file size", Limit: float64(maxBytes)}
	}
	return raw, err
}

// Decode returns raw as text, with "\n" for every line end. A byte-order mark
// selects UTF-8 or UTF-16; without one the text is in defaultEncoding.
func Decode(raw []byte, defaultEncoding encoding.Encoding) (string, error) {
	decoded, _, err := transform.Bytes(xunicode.BOMOverride(defaultEncoding.NewDecoder()), raw)
	if err != nil {
		return "", err
	}
	if bytes.IndexByte(decoded, 0) >= 0 {
		return "", ErrNotText
	}
	if bytes.IndexByte(decoded, '\r') < 0 { // the replacer is slow even when nothing matches
		return string(decoded), nil
	}
	return lineEnds.Replace(string(decoded)), nil
}

// EscapeControls returns s with control characters escaped and invalid UTF-8 replaced, so that
// it stays on one line and holds no terminal control sequence.
func EscapeControls(s string) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	needsEscape := func(r rune) bool { return (r < ' ' || r > '~') && !unicode.IsGraphic(r) }
	if !strings.ContainsFunc(s, needsEscape) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if needsEscape(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// QuotePrefix returns the start of s in quotes, for a message.
func QuotePrefix(s string) string {
	const maxBytes = 60
	s = strings.TrimSpace(s)
	if len(s) > maxBytes {
		s = strings.ToValidUTF8(s[:maxBytes], "") + "..."
	}
	return strconv.Quote(s)
}

// NewLineScanner returns a scanner of the lines of r, which it decodes as [ReadAll] does.
func NewLineScanner(r io.Reader, maxLineBytes int) *bufio.Scanner {
	scanner := bufio.NewScanner(transform.NewReader(r, xunicode.BOMOverride(xunicode.UTF8.NewDecoder())))
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(scanLines)
	return scanner
}

// scanLines is [bufio.ScanLines], except that a lone "\r" also ends a line.
func scanLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
