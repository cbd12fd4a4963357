package poly

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// A notation is a way to write a term.
type notation struct {
	fraction, power string // formats
	y               string
	decay           string // a format for e^(−kt)
	product         string
}

var (
	plainNotation = notation{fraction: "%v/%v", power: "%s^%d", y: "(1 - exp(-t))", decay: "exp(-%st)", product: "*"}
	latexNotation = notation{fraction: `\frac{%v}{%v}`, power: "%s^{%d}", y: "(1 - e^{-t})", decay: "e^{-%st}"}
)

// String writes p so that an algebra system can read it, as in
// "3*(1 - exp(-t))^2 - 2*(1 - exp(-t))^3".
func (p Poly) String() string { return p.formatIn(plainNotation) }

// FormatLaTeX writes p for mathematics mode.
func (p Poly) FormatLaTeX() string { return p.formatIn(latexNotation) }

// formatIn writes p in powers of y or of e^(−t), whichever takes fewer terms.
func (p Poly) formatIn(n notation) string {
	if p.Len() == 0 {
		return "0"
	}
	var b strings.Builder
	for t := range p.shorten().IterateTerms() {
		c := t.Coefficient
		switch {
		case b.Len() > 0 && c.Sign() > 0:
			b.WriteString(" + ")
		case b.Len() > 0:
			b.WriteString(" - ")
		case c.Sign() < 0:
			b.WriteString("-")
		}
		c.Abs(c)
		b.WriteString(n.formatTerm(t))
	}
	return b.String()
}

// shorten returns p in exponentials, if that is no longer.
func (p Poly) shorten() Poly {
	if int(p.findDegree()) > 4*p.Len() { // sparse in y, so dense in e^(−t)
		return p
	}
	if expanded := (Poly{modes: p.toModes(context.Background())}); expanded.Len() <= p.Len() {
		return expanded
	}
	return p
}

func (n notation) formatRat(x *big.Rat) string {
	if x.IsInt() {
		return x.Num().String()
	}
	return fmt.Sprintf(n.fraction, x.Num(), x.Denom())
}

func (n notation) formatTerm(t Term) string {
	var factors []string
	appendPower := func(base string, k int32) {
		if k == 1 {
			factors = append(factors, base)
		} else if k > 1 {
			factors = append(factors, fmt.Sprintf(n.power, base, k))
		}
	}
	appendPower("t", t.T)
	appendPower(n.y, t.Y)
	if rate := n.formatRat(t.Rate); rate == "1" {
		factors = append(factors, fmt.Sprintf(n.decay, ""))
	} else if rate != "0" {
		factors = append(factors, fmt.Sprintf(n.decay, rate+n.product))
	}
	if coefficient := n.formatRat(t.Coefficient); coefficient != "1" || len(factors) == 0 {
		factors = slices.Insert(factors, 0, coefficient)
	}
	return strings.Join(factors, n.product)
}
