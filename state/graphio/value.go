package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tggsolve/internal/text"
	"tggsolve/state"
	"tggsolve/state/graph"
)

var (
	errNotNumber  = errors.New("is not a number")
	errFractional = errors.New("is not on the integer grid: coordinates are integers")
	errOutOfRange = errors.New("is outside the coordinate range [-1e15, 1e15]")
)

// maxExactDigits is the number of decimal digits that float64 distinguishes. No coordinate has more significant ones.
const maxExactDigits = 15

// parseInteger reads an integer in any decimal notation: 1, +1, 1.0 or 1.000e+00.
func parseInteger(token string) (int, error) {
	if value, ok := parseShortInteger(token); ok {
		return value, nil
	}
	// ParseFloat would also read -Inf, 0x1p0 and 1_0, and allocate an error for each word.
	if token == "" || token[0] > '9' || strings.ContainsAny(token, "nNxX_") {
		return 0, errNotNumber
	}
	value, err := strconv.ParseFloat(token, 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(token), "e")
	digits := strings.Trim(strings.TrimRight(mantissa, "0"), "+-0.")
	isRounded := len(digits)-strings.Count(digits, ".") > maxExactDigits || value == 0 && digits != ""
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errNotNumber
	case math.Abs(value) > state.MaxCoordinate:
		return 0, errOutOfRange
	case isRounded || value != math.Trunc(value):
		return 0, errFractional
	}
	return int(value), nil
}

// parseShortInteger is the fast path for digits with an optional minus sign. Unlike Atoi, it allocates no error.
func parseShortInteger(token string) (value int, ok bool) {
	digits, isNegative := strings.CutPrefix(token, "-")
	for _, c := range []byte(digits) {
		if c < '0' || c > '9' {
			return 0, false
		}
		value = 10*value + int(c-'0')
	}
	if isNegative {
		value = -value
	}
	return value, digits != "" && len(digits) <= maxExactDigits
}

// parseIntegerCell also accepts a decimal comma, typographic signs and a trailing comment.
func parseIntegerCell(cell string) (int, error) {
	value, err := parseInteger(cell)
	if err == nil {
		return value, nil
	}
	token, _, _ := strings.Cut(normalizeTypography(cell), " #")
	value, err = parseInteger(strings.Replace(strings.Trim(token, ` '"`), ",", ".", 1))
	if err != nil {
		return 0, fmt.Errorf("%s %w", text.QuotePrefix(cell), err)
	}
	return value, nil
}

func isNumber(cell string) bool {
	_, err := parseIntegerCell(cell)
	return !errors.Is(err, errNotNumber)
}

// thousandsPattern matches digits in groups of three. "1,000" and "1.000" are integers in both readings.
var thousandsPattern = compileLazily(`^[1-9]\d{0,2}([.,' ]\d{3})+$`)

func parseWeight(cell string) (uint32, error) {
	cell = strings.TrimSpace(cell)
	if _, isInteger := parseShortInteger(cell); !isInteger && thousandsPattern().MatchString(cell) {
		return 0, fmt.Errorf("ambiguous: the initial weight %q could have a decimal or a thousands separator; "+
			"write it without one", cell)
	}
	weight, err := parseIntegerCell(cell)
	if err != nil || weight < 1 || weight > graph.MaxTotalWeight {
		return 0, fmt.Errorf("the initial weight %s is not an integer in [1, %d]; "+
			"to ignore these values, rename the weight column or attribute",
			text.QuotePrefix(cell), graph.MaxTotalWeight)
	}
	return uint32(weight), nil
}

// A label identifies a vertex in a file, by its name or by its point as written.
type label struct {
	name    string
	point   state.Point
	isPoint bool
}

func newPointLabel(point state.Point) label { return label{point: point, isPoint: true} }

func (l label) String() string {
	if l.isPoint {
		return l.point.String()
	}
	return text.QuotePrefix(l.name)
}

// normalizeName makes the Unicode spellings of a name equal.
func normalizeName(name string) string { return norm.NFC.String(name) }

// parseLabel turns an identifier of any format into a vertex. A pair in brackets, such
// as "(1, -2)", is a point, unless there is no lattice. Anything else is a name.
func (b *builder) parseLabel(cell string) (label, error) {
	isBracketed := len(cell) >= 2 && strings.IndexByte("([", cell[0]) >= 0 &&
		strings.IndexByte(")]", cell[len(cell)-1]) >= 0
	if !isBracketed || b.Lattice == NoLattice {
		return label{name: normalizeName(cell)}, nil
	}
	xText, yText, _ := strings.Cut(removeNumPyTypes(cell[1:len(cell)-1]), ",")
	x, xErr := parseIntegerCell(xText)
	y, yErr := parseIntegerCell(strings.TrimSpace(yText))
	if errors.Is(xErr, errNotNumber) || errors.Is(yErr, errNotNumber) {
		return label{name: normalizeName(cell)}, nil
	}
	if err := cmp.Or(xErr, yErr); err != nil {
		return label{}, addHint(err, "--lattice none reads the vertices as names")
	}
	return newPointLabel(state.Point{X: x, Y: y}), nil
}

// parseLabelCell is parseLabel, except that 1.0 and 1E+00 are the name 1, because
// NumPy, pandas and spreadsheets convert integers to floats.
func (b *builder) parseLabelCell(cell string) (label, error) {
	if strings.HasPrefix(cell, "#") && slices.Contains(spreadsheetErrors, cell) {
		return label{}, fmt.Errorf("%q is a spreadsheet error, not a vertex name", cell)
	}
	if strings.Contains(cell, ".") || strings.Contains(cell, "+") { // faster than ContainsAny
		if number, err := parseInteger(cell); err == nil {
			return label{name: strconv.Itoa(number)}, nil
		}
	}
	return b.parseLabel(cell)
}
