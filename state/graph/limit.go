package graph

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/dustin/go-humanize"

	"tggsolve/internal/numeral"
)

const (
	// MaxVertices is the limit on the vertex count of a graph.
	MaxVertices = 4_000_000
	// MaxEdges is the limit on the edge count of a graph.
	MaxEdges = 50_000_000
	// MaxTotalWeight is the limit on the sum of the initial weights, and so on any exit rate.
	MaxTotalWeight = 1_000_000_000
)

// A Resource is the kind of quantity that a limit bounds.
type Resource uint8

// The resources that have limits.
const (
	Size     Resource = iota // a count of items in the input or the result
	FileSize                 // in bytes
	States                   // of a chain
	Memory                   // in bytes
	Work                     // arithmetic operations or precision
)

// An Accuracy says how [LimitError.Required] relates to the true amount.
type Accuracy uint8

// The accuracies of a required amount.
const (
	ExactAmount Accuracy = iota
	LowerBound
	Estimate
)

// A LimitError rejects a valid job that is too large.
type LimitError struct {
	Resource Resource
	Quantity string // a noun phrase, such as "the state count"
	Limit    float64
	Required *big.Float // nil if all that is known is that it exceeds Limit
	Accuracy Accuracy   // of Required
}

// checkCount rejects a count that has grown past its limit.
func checkCount(quantity string, count, limit int) error {
	if count <= limit {
		return nil
	}
	return &LimitError{
		Resource: Size, Quantity: quantity, Limit: float64(limit),
		Required: big.NewFloat(float64(count)), Accuracy: LowerBound,
	}
}

func (e *LimitError) Error() string {
	limit := e.formatAmount(big.NewFloat(e.Limit))
	if e.Required == nil {
		return fmt.Sprintf("%s exceeds the limit of %s", e.Quantity, limit)
	}
	qualifier := map[Accuracy]string{LowerBound: "at least ", Estimate: "estimated at "}[e.Accuracy]
	return fmt.Sprintf("%s is %s%s, which exceeds the limit of %s",
		e.Quantity, qualifier, e.formatAmount(e.Required), limit)
}

func (e *LimitError) formatAmount(amount *big.Float) string {
	const maxWorkInFull = 1e7
	value, _ := amount.Float64()
	switch {
	case e.Resource == Memory || e.Resource == FileSize:
		return humanize.IBytes(uint64(min(value, math.MaxInt64)))
	case e.Resource == Work && (value > maxWorkInFull || !amount.IsInt()):
		return strconv.FormatFloat(value, 'g', 2, 64)
	}
	count, _ := amount.Int(nil)
	return numeral.FormatCount(count)
}
