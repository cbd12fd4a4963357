package graphio

import (
	"errors"
	"fmt"
	"strings"

	"tggsolve/internal/text"
	"tggsolve/state"
)

const (
	separators = " \t,;:=|&\\$\"'"
	openers    = "([{"
	closers    = ")]}"

	edgeCoordinateCount = 4
)

// endsToken marks the bytes that are no part of a word or a number.
var endsToken = func() (table [256]bool) {
	for _, c := range []byte(separators + openers + closers + "#\n") {
		table[c] = true
	}
	return table
}()

// splitTokens returns the words and numbers of a line.
func splitTokens(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < rune(len(endsToken)) && endsToken[r] })
}

// A number is a numeric token. It has an error if it cannot be a coordinate, though it may be an edge's weight.
type number struct {
	token string
	value int
	err   error
}

// A row is the content of a line or of a bracket. A bracket that holds two numbers is
// a point of the enclosing row, and any other bracket is a row of its own.
type row struct {
	points  []state.Point
	numbers []number // outside any point
	words   []string

	linkCount         int // of "--" or "->"
	linkPosition      int // the count of numbers before the last link
	hasLeadingWord    bool
	hasTrailingWord   bool
	hasTrailingNumber bool // a number follows a point
	hasInnerWord      bool // a word has numbers or points on both sides
	hasAttributes     bool // a Python dictionary follows the vertices
	hasWeightKey      bool
	hasNestedRows     bool
	isEnclosed        bool
	endsWithComma     bool
	endsWithWord      bool // no bracket follows the last word
	lineNumber        int
}

func (r *row) countValues() int { return len(r.points) + len(r.numbers) }

func (r *row) reset() {
	*r = row{points: r.points[:0], numbers: r.numbers[:0], words: r.words[:0], isEnclosed: r.isEnclosed}
}

// noteValue must precede the addition of a number or a point.
func (r *row) noteValue(lineNumber int) {
	if r.countValues() == 0 {
		r.lineNumber = lineNumber
		r.hasLeadingWord = len(r.words) > 0
	}
	r.hasInnerWord = r.hasInnerWord || r.hasTrailingWord
	r.endsWithComma = false
}

// A scanner splits a list of points or edges into rows. It reads lines of numbers, and
// list literals of Python, NumPy, MATLAB and Mathematica.
type scanner struct {
	rest       string
	lineNumber int
	rows       [maxNestingDepth + 1]row // by depth
	visit      func(*row) error
}

// scanRows visits each row of data. On an error, lineNumber is the line that has it.
func scanRows(data string, firstLineNumber int, visit func(*row) error) (lineNumber int, err error) {
	s := scanner{rest: removeNumPyTypes(normalizeTypography(data)), lineNumber: firstLineNumber, visit: visit}
	err = s.scanGroup(0, 0)
	return s.lineNumber, err
}

// scanGroup scans up to closer, or at depth 0 to the end of the data.
func (s *scanner) scanGroup(depth int, closer byte) error {
	current := &s.rows[depth]
	current.isEnclosed = depth > 0
	current.reset()
	openingLineNumber := s.lineNumber
	for s.rest != "" {
		var err error
		switch c := s.rest[0]; {
		case (c == '#' || c == '/' || c == '%') && isComment(s.rest):
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.rest = s.rest[len(comment):]
		case !endsToken[c]:
			err = s.scanToken(current)
		case c == '#':
			err = errors.New("a cell holds a spreadsheet error")
		case c == '\n' || c == ';' && depth > 0:
			// In a matrix, a line end or a semicolon ends a row.
			if depth == 0 || len(current.numbers) >= 2 && !s.isAtCloser() {
				err = s.flushRow(current)
				current.hasNestedRows = depth > 0
			}
			s.rest = s.rest[1:]
			if c == '\n' && err == nil {
				s.lineNumber++
			}
		case c == closer && depth > 0:
			s.rest = s.rest[1:]
			return s.closeGroup(current, &s.rows[depth-1])
		case c == ' ' || c == ',' || strings.IndexByte(separators, c) >= 0:
			err = s.scanSeparator(current)
		case strings.IndexByte(closers, c) >= 0:
			err = errors.New("its brackets do not match")
		case c == '{' && current.countValues()+len(current.words) > 0 && isAttributes(s.rest):
			err = s.skipAttributes(current)
		case depth == maxNestingDepth:
			err = errNesting
		default:
			s.rest = s.rest[1:]
			err = s.scanGroup(depth+1, closers[strings.IndexByte(openers, c)])
		}
		if err != nil {
			return err
		}
	}
	if depth > 0 {
		return newLineError(openingLineNumber, "a bracket opens here and never closes; the file may be truncated")
	}
	return s.flushRow(current)
}

// isAtCloser reports whether only spaces and row ends precede the next closing bracket.
func (s *scanner) isAtCloser() bool {
	next := strings.TrimLeft(s.rest, " \t\n;")
	return next != "" && strings.IndexByte(closers, next[0]) >= 0
}

// scanSeparator skips a separator. Inside brackets, quotes enclose one name or number. Outside them,
// quotes are only separators, as in "(0, 1)", unless they enclose a label with a comment marker or a link.
func (s *scanner) scanSeparator(current *row) error {
	separator := s.rest[0]
	s.rest = s.rest[1:]
	current.endsWithComma = separator == ',' || current.endsWithComma && separator == ' '
	if separator != '"' && separator != '\'' {
		return nil
	}
	end := strings.IndexAny(s.rest, string(separator)+"\n")
	isClosed := end >= 0 && s.rest[end] == separator
	switch {
	case isClosed && (current.isEnclosed || isMarkedLabel(s.rest[:end])):
		s.addToken(current, s.rest[:end])
		s.rest = s.rest[end+1:]
	case current.isEnclosed:
		return errors.New("a quotation mark is not closed")
	}
	return nil
}

var markedLabelPattern = compileLazily(`^(\pL.*)?(#|%|//)|^\pL[^(]*\s<?-+>?\s`)

// isMarkedLabel reports whether cell is a label that has a comment marker or a link, such as "#1" or "a - b".
func isMarkedLabel(cell string) bool {
	return strings.ContainsAny(cell, "#%/ ") && markedLabelPattern().MatchString(cell)
}

// bulletPattern matches what follows the dash of a list item that is a point.
var bulletPattern = compileLazily(`^ +[(\[]`)

func (s *scanner) scanToken(current *row) error {
	length := 0
	for length < len(s.rest) && !endsToken[s.rest[length]] {
		length++
	}
	token := s.rest[:length]
	s.rest = s.rest[length:]
	switch {
	case strings.Contains(token, "..."):
		return errors.New("part of the list is omitted at the dots")
	case token == "and" || token == ".": // a list in a sentence
	case token == "None" && current.isEnclosed && current.countValues()+len(current.words) == 2:
		current.hasAttributes = true // Sage's edge without a label
	case token == "-" && current.countValues() == 0 && bulletPattern().MatchString(s.rest):
	case token[0] <= '<' && strings.Contains(token, "-") && strings.Trim(token, "-<>+") == "":
		current.linkCount++
		current.linkPosition = len(current.numbers)
	default:
		s.addToken(current, token)
	}
	return nil
}

func (s *scanner) addToken(current *row, token string) {
	value, err := parseInteger(token)
	if errors.Is(err, errNotNumber) {
		current.words = append(current.words, token)
		current.hasTrailingWord = current.countValues() > 0
		current.endsWithWord = true
		return
	}
	current.noteValue(s.lineNumber)
	current.numbers = append(current.numbers, number{token: token, value: value, err: err})
	current.hasTrailingNumber = len(current.points) > 0
}

var (
	attributesPattern = compileLazily(`^\{\s*(\}|['"]|\w+\s*:)`)

	errTextAfterAttributes = errors.New("it has text after its attributes; write one edge on each line")
)

// isAttributes reports whether s starts with a Python dictionary.
func isAttributes(s string) bool {
	// The pattern is slow, and most of networkx's edges have no attributes.
	return strings.HasPrefix(s, "{}") || strings.HasPrefix(s, "{") && attributesPattern().MatchString(s)
}

// cutAttributes splits s into the Python dictionary that starts it, which must end on its
// line, and the rest. It drops a closing quote and any empty cells between the two.
func cutAttributes(s string) (attributes, rest string, err error) {
	depth := 0
	var quote byte
	for i := 0; i < len(s) && s[i] != '\n'; i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '\'' || c == '"':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 1:
			depth--
		case c == '}':
			return s[:i+1], strings.TrimLeft(strings.TrimPrefix(s[i+1:], `"`), " \t,|"), nil
		}
	}
	return "", "", errors.New("its attributes have no closing brace")
}

// skipAttributes skips a Python dictionary, which must end its row.
func (s *scanner) skipAttributes(current *row) error {
	attributes, rest, err := cutAttributes(s.rest)
	if err != nil {
		return err
	}
	current.hasAttributes = true
	current.hasWeightKey = strings.Contains(attributes, "weight")
	s.rest = rest
	rest = strings.TrimLeft(rest, " ;")
	if rest != "" && strings.IndexByte(closers+"\n", rest[0]) < 0 && !isComment(rest) {
		return errTextAfterAttributes
	}
	return nil
}

func (s *scanner) closeGroup(group, parent *row) error {
	isPair := len(group.numbers) == 2 && len(group.points)+len(group.words)+group.linkCount == 0
	if !isPair || group.hasNestedRows || group.hasAttributes {
		parent.hasNestedRows = true
		parent.endsWithWord = false
		return s.flushRow(group)
	}
	point, err := convertPair(group.numbers)
	parent.noteValue(group.lineNumber)
	parent.points = append(parent.points, point)
	return err
}

// flushRow visits a row, unless it is empty or only introduces a list, as "points =" does.
func (s *scanner) flushRow(current *row) error {
	defer current.reset()
	if current.countValues() == 0 {
		if len(current.words) == 0 || current.hasNestedRows && !current.isEnclosed && !current.endsWithWord {
			return nil
		}
		current.lineNumber = s.lineNumber
	}
	if err := s.visit(current); err != nil {
		s.lineNumber = current.lineNumber
		return err
	}
	return nil
}

func convertPair(pair []number) (state.Point, error) {
	for _, n := range pair {
		if n.err != nil {
			return state.Point{}, fmt.Errorf("%s %w", text.QuotePrefix(n.token), n.err)
		}
	}
	return state.Point{X: pair[0].value, Y: pair[1].value}, nil
}

var listOpeningPattern = compileLazily(`^\s*([\w.]+\s*[=:]\s*)?([\w.]*[(\[{]\s*)+($|[-+\d]|['"].*['"]\s*,)`)

// scanFirstRow reports whether a list starts at current: the line opens a list literal, or
// has a point or two numbers, with words on at most one side.
func scanFirstRow(current line) (first row, ok bool) {
	const maxScannedBytes = 1000
	start := current.text[:min(len(current.text), maxScannedBytes)]
	if h, isHeader := parseHeader(current); isComment(start) || isHeader && h.kind == unnamedColumns {
		return row{}, false
	}
	if listOpeningPattern().MatchString(start) {
		return row{isEnclosed: true}, true
	}
	_, err := scanRows(start, current.number, func(r *row) error {
		if !r.isEnclosed || len(r.points) > 0 {
			first = *r
			return errStopScanning
		}
		return nil
	})
	hasWordsAround := first.hasInnerWord || first.hasLeadingWord && first.hasTrailingWord
	if err != nil && !errors.Is(err, errStopScanning) {
		// The list reader reports the error if the line has any point.
		return row{isEnclosed: true}, pointPattern().MatchString(start)
	}
	return first, len(first.points) >= 2 || !hasWordsAround && (len(first.points) > 0 || len(first.numbers) >= 2)
}

var (
	errStopScanning = errors.New("the visitor needs no more rows")
	pointPattern    = compileLazily(`[(\[{]\s*[-+−]?[\d.]+[\s,;]+[-+−]?\d`)
)
