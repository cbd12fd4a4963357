package figure

import (
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A Width is the width of a figure in PostScript points. Its pointer is a flag value.
type Width vg.Length

const (
	minWidth Width = 110 // of a legend
	maxWidth Width = 5000
)

// As in LaTeX, pt is 1/72.27 inch and bp is 1/72 inch.
var lengthsByUnit = map[string]vg.Length{
	"pt": vg.Inch / 72.27, "bp": 1, "mm": vg.Millimeter, "cm": vg.Centimeter, "in": vg.Inch,
}

// Set parses a number with a unit, as in "8.5cm".
func (w *Width) Set(s string) error {
	s = strings.ToLower(strings.TrimSpace(s))
	unitStart := max(0, len(s)-2)
	unit, hasUnit := lengthsByUnit[s[unitStart:]]
	number, err := strconv.ParseFloat(strings.TrimSpace(s[:unitStart]), 64)
	if !hasUnit || err != nil {
		return fmt.Errorf("width %q is not a number with the unit pt, bp, mm, cm or in, such as 8.5cm", s)
	}
	*w = Width(vg.Length(number) * unit)
	return w.validate()
}

func (w Width) validate() error {
	if !(w >= minWidth && w <= maxWidth) {
		return fmt.Errorf("width %.4gbp is outside [%gbp, %gbp]", float64(w), float64(minWidth), float64(maxWidth))
	}
	return nil
}

// String returns the width in a form that Set reads, or "" for the default.
func (w *Width) String() string {
	if *w == 0 {
		return ""
	}
	return formatLength(vg.Length(*w)) + "bp"
}

// Type names the value in a flag's help.
func (*Width) Type() string { return "length" }
