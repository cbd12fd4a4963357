package stateengine

import (
	"context"
	"sync/atomic"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/memory"
	"tggsolve/internal/ratfunc"
	"tggsolve/internal/work"
	"tggsolve/state/graph"
)

// Functions are the probabilities of a chain whose rates are rational functions of a parameter.
type Functions struct {
	Size          ctmc.Size
	Probabilities []*ratfunc.Function // of election, by vertex
	NoLeader      *ratfunc.Function
}

// SolveInFunctions is [SolveInFractions] for rates that may be symbolic, without the moments. It rejects a function
// above maxDegree. Some value of the parameter must make every rate positive, so that no exit rate is 0.
func SolveInFunctions(
	ctx context.Context, election *compiled.Election, options ctmc.Options, maxDegree int,
) (*Functions, error) {
	f := &functionField{memoryLimit: options.MemoryLimit}
	f.budget.Meter = func(operations float64) error { return work.Charge(ctx, operations) }
	f.budget.CheckDegree = func(degree int) error {
		if degree > maxDegree { // which worker finds which degree varies, so the error omits it
			const quantity = "the degree of a function"
			return &graph.LimitError{Resource: graph.Size, Quantity: quantity, Limit: float64(maxDegree)}
		}
		return nil
	}
	s := &fractionSweep[*ratfunc.Function]{field: f, skipsMoments: true}
	size, err := s.run(ctx, election, options, func(layer *enumerator.Layer) error {
		f.previousBytes = f.layerBytes.Swap(0)
		return s.evaluateLayer(ctx, layer)
	})
	if err != nil {
		return nil, err
	}
	noLeader, err := s.sum(s.noLeaderTerms)
	if err != nil {
		return nil, err
	}
	return &Functions{Size: size, Probabilities: s.probabilities, NoLeader: noLeader}, nil
}

// A functionField is the field of the rational functions.
type functionField struct {
	budget      ratfunc.Budget
	memoryLimit int64

	// The memory of the values of the previous layer, and of the current one so far.
	previousBytes int64
	layerBytes    atomic.Int64
}

func (*functionField) convertRate(rate graph.Fraction) *ratfunc.Function {
	if function := rate.Function(); function != nil {
		return function
	}
	if integer, isInteger := rate.Int64(); isInteger {
		return ratfunc.NewInteger(integer)
	}
	return ratfunc.NewConstant(rate.Rat())
}

func (f *functionField) sumProducts(rates, values []*ratfunc.Function) (*ratfunc.Function, error) {
	return ratfunc.SumProducts(rates, values, f.budget)
}

func (f *functionField) divide(dividend, divisor *ratfunc.Function) (*ratfunc.Function, error) {
	const operationsPerResidue, bytesPerCheck = 5, 1 << 22
	quotient := dividend.Quo(divisor)
	degree := dividend.Degree()
	err := f.budget.Meter(float64(operationsPerFractionArc + operationsPerResidue*degree*degree))
	growth := int64(quotient.CountBytes())
	total := f.previousBytes + f.layerBytes.Add(growth)
	if err == nil && total/bytesPerCheck != (total-growth)/bytesPerCheck { // reading the default limit is slow
		const quantity = "the memory for the functions of two layers"
		err = memory.CheckLimit(quantity, graph.LowerBound, float64(total), f.memoryLimit)
	}
	return quotient, err
}
