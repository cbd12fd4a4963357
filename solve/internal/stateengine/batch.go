package stateengine

import (
	"context"
	"errors"
	"hash/maphash"
	"math"
	"math/big"

	"tggsolve/ctmc"
	"tggsolve/internal/compiled"
	"tggsolve/internal/enumerator"
	"tggsolve/internal/intern"
	"tggsolve/internal/numeral"
	"tggsolve/state/graph"
)

// maxCachedSignatures bounds the memory of a [Batch].
const maxCachedSignatures = 1 << 17

// A Batch computes τ₀ for many small chains on one core. They repeat the same sums, so it
// caches signatures from one chain to the next. Values are in lowest terms, so that a
// lump means the same in every layer and every chain.
type Batch struct {
	sweep
	table                signatureTable
	results              []source // by signature
	sources, nextSources []source // by state
	pool                 *intern.Pool[*big.Rat]
	zero                 big.Rat
}

// NewBatch returns a batch with an empty cache.
func NewBatch() *Batch {
	b := &Batch{
		sweep: newSweep(context.Background(), nil, ctmc.Options{Workers: 1}),
		pool:  intern.NewPool[*big.Rat](ratHasher{}),
	}
	b.table.maxArcRate = math.MaxUint32
	b.table.reset(0)
	return b
}

// AppendProbabilities appends each vertex's probability of election to dst. The values are shared.
func (b *Batch) AppendProbabilities(
	ctx context.Context, election *compiled.Election, dst []*big.Rat,
) ([]*big.Rat, error) {
	if len(b.results) > maxCachedSignatures {
		b.table.reset(0)
		b.pool.Reset()
		b.results = b.results[:0]
	}
	_, err := enumerator.RunWithTimeScale(election, func(e *compiled.Election) (ctmc.Size, error) {
		b.ctx, b.election = ctx, e
		return b.run(b.visitLayer)
	})
	if errors.Is(err, enumerator.ErrRatesExceedWords) {
		result, err := SolveInFractions(ctx, election, ctmc.Options{Workers: 1}, true, nil)
		if err != nil {
			return nil, err
		}
		return append(dst, result.Probabilities...), nil
	}
	if err != nil {
		return nil, err
	}
	for _, index := range b.leaderIndexes {
		probability := &b.zero
		if index != graph.None {
			probability = b.pool.Values[b.sources[index].lump]
		}
		dst = append(dst, probability)
	}
	return dst, nil
}

// visitLayer finds the signature of each state, and evaluates each new one.
func (b *Batch) visitLayer(layer *enumerator.Layer) error {
	b.nextSources = b.nextSources[:0]
	for chunk, i := range layer.IterateStates() {
		index := b.table.intern(chunk.ExitRate(i), chunk.Incoming(i), b.sources)
		if index == len(b.results) {
			c := b.pool.Intern(b.evaluateSignature(&b.table.signatures[index]))
			b.results = append(b.results, source{lump: c, hash: hashLump(c)})
			b.table.reserveLumps(len(b.pool.Values))
		}
		b.nextSources = append(b.nextSources, b.results[index])
	}
	b.sources, b.nextSources = b.nextSources, b.sources
	return nil
}

func (b *Batch) evaluateSignature(sig *signature) *big.Rat {
	numerator, denominator := big.NewInt(0), big.NewInt(1)
	if len(sig.inflows) == 0 {
		numerator.SetInt64(1)
	}
	var rate, product big.Int
	for _, inflow := range sig.inflows {
		value := b.pool.Values[inflow.Source]
		product.Mul(value.Num(), rate.SetInt64(int64(inflow.Rate)))
		product.Mul(&product, denominator)
		numerator.Mul(numerator, value.Denom())
		numerator.Add(numerator, &product)
		denominator.Mul(denominator, value.Denom())
	}
	denominator.Mul(denominator, rate.SetInt64(int64(max(sig.exitRate, 1))))
	return new(big.Rat).SetFrac(numerator, denominator)
}

type ratHasher struct{}

func (ratHasher) Hash(hash *maphash.Hash, x *big.Rat) {
	maphash.WriteComparable(hash, intern.MixWords(intern.MixWords(0, x.Num().Bits()...), x.Denom().Bits()...))
}

func (ratHasher) Equal(x, y *big.Rat) bool { return numeral.AreEqual(x, y) }
