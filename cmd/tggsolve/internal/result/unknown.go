package result

import (
	"cmp"
	"fmt"
	"strings"

	"tggsolve/cmd/internal/job"
	"tggsolve/cmd/tggsolve/internal/report"
	"tggsolve/solve/parametric"
)

// defaultRootDigits is the number of significant digits of an irrational value.
const defaultRootDigits = 10

// An Unknown is the parameter that --solve-for names. Its methods format sets of its values.
type Unknown struct {
	Name   string
	Digits int // of an irrational value; 0 selects the default
}

// omitFrom returns v without the unknown, which has no value to report.
func (u Unknown) omitFrom(v job.Variant) job.Variant {
	v.Parameters = v.ListOtherParameters(u.Name)
	return v
}

func (u Unknown) formatDecimal(n parametric.Number) string {
	return n.FormatDecimal(cmp.Or(u.Digits, defaultRootDigits))
}

func (u Unknown) formatNumber(n parametric.Number) string {
	if value, isRational := n.Rat(); isRational {
		return value.RatString()
	}
	return "about " + u.formatDecimal(n)
}

// formatSet returns a phrase such as "alpha > 0", "alpha = 5/8" or "no alpha".
func (u Unknown) formatSet(set parametric.Set) string {
	switch {
	case set.IsAll:
		return set.Domain.Format(u.Name)
	case set.IsEmpty():
		return "no " + u.Name
	}
	var values []string
	for _, value := range set.Values {
		values = append(values, u.formatNumber(value))
	}
	return u.Name + " = " + strings.Join(values, " or ")
}

func (u Unknown) formatVerdict(set parametric.Set) string {
	switch {
	case set.IsAll:
		return "uniform for every " + u.Name + " in the domain"
	case set.IsEmpty():
		return "not uniform for any " + u.Name + " in the domain"
	}
	return "uniform only at " + u.formatSet(set)
}

// summarizeRoots gives the polynomial of each irrational value.
func (u Unknown) summarizeRoots(set parametric.Set) (summary report.Summary) {
	for _, value := range set.Values {
		if _, isRational := value.Rat(); isRational {
			continue
		}
		polynomial := value.Polynomial().Format(u.Name)
		if len(polynomial) > maxFunctionLength {
			polynomial = fmt.Sprintf("a polynomial of degree %d; --format json has it", len(value.Polynomial())-1)
		}
		summary = append(summary,
			report.NewSummaryField("Root", "%s rounds a root of %s", u.formatDecimal(value), polynomial))
	}
	return summary
}

// newSetObject returns the JSON fields "domain" and "uniform_at".
func (u Unknown) newSetObject(set parametric.Set) report.Object {
	newInterval := func(interval parametric.Interval) report.Value {
		return report.Object{}.
			WithField("lower", u.newNumberValue(interval.Lower)).
			WithField("upper", u.newNumberValue(interval.Upper))
	}
	var uniformAt report.Value = report.NewTextCell("all")
	if !set.IsAll {
		uniformAt = report.NewList(set.Values, func(n parametric.Number) report.Value { return u.newNumberValue(&n) })
	}
	return report.Object{}.
		WithField("domain", report.NewList(set.Domain, newInterval)).
		WithField("uniform_at", uniformAt)
}

// newNumberValue returns a fraction, an object for an irrational number, or null for nil, which is infinite.
func (u Unknown) newNumberValue(n *parametric.Number) report.Value {
	if n == nil {
		return report.Cell{}
	}
	if value, isRational := n.Rat(); isRational {
		return report.NewRatCell(value, 0)
	}
	return report.Object{}.
		WithField("decimal", report.NewTextCell(u.formatDecimal(*n))).
		WithField("polynomial", newPolynomialList(n.Polynomial()))
}
