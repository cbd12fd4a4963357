package enumerator

import (
	"math/rand/v2"
	"slices"

	"tggsolve/state/graph"
)

// A sampler shows that a chain which cannot be counted has too many states.
//
// Follow a random run, and at each step multiply by the out-degree and divide by
// the in-degree. In expectation the product counts each state of the layer at most
// once, and so does the mean over a population of runs that is resampled by those
// factors (a particle filter). So if the chain has at most limit states, the product
// of estimate/limit over independent trials ever reaches odds with probability at
// most 1/odds (Ville's inequality).
type sampler struct {
	evaluator
	random        *rand.Rand
	remainingWork int // in visits to a vertex

	initial                 record
	goal, common, trial     graph.Set
	particles, oldParticles []uint64
	stack                   []int32
}

const (
	// rejectionOdds are the odds against rejecting a chain that is within the limit.
	rejectionOdds = 1e12
	particleCount = 24
	maxTrialCount = 20
	// maxSamplingWork ends the sampling within a few seconds.
	maxSamplingWork = 300_000_000
	// minEvidence is the product of estimate/limit below which rejection is too unlikely to pursue.
	minEvidence = 0.1
	// estimateCapFactor is the multiple of the limit at which one trial stops.
	estimateCapFactor = 100
)

func newSampler(c *codec) *sampler {
	s := &sampler{
		evaluator:     evaluator{codec: c},
		random:        rand.New(rand.NewPCG(1, 1)),
		remainingWork: maxSamplingWork,
		initial:       make(record, c.stride),
		goal:          graph.NewFullSet(c.vertexCount),
		common:        graph.NewFullSet(c.vertexCount),
		trial:         graph.NewFullSet(c.vertexCount),
	}
	s.initializeRecord(s.initial)
	return s
}

func (s *sampler) provesMoreStatesThan(limit float64) bool {
	evidence := 1.0
	for range maxTrialCount {
		evidence *= s.estimateStateCount(estimateCapFactor*limit) / limit
		if evidence <= minEvidence || evidence >= rejectionOdds || s.remainingWork <= 0 {
			break
		}
	}
	return evidence >= rejectionOdds
}

// estimateStateCount returns a number whose expectation is at most the number of
// states. It stops once that number reaches estimateCap.
func (s *sampler) estimateStateCount(estimateCap float64) float64 {
	s.particles = slices.Repeat(s.initial, particleCount)
	var cumulativeWeights [particleCount]float64
	total := 1.0
	for layerSize := 1.0; total < estimateCap && s.remainingWork > 0; total += layerSize {
		weightSum := 0.0
		for i := range cumulativeWeights {
			weightSum += s.advanceParticle(s.particles[i*s.stride:][:s.stride])
			cumulativeWeights[i] = weightSum
		}
		if weightSum == 0 {
			break
		}
		layerSize *= weightSum / particleCount
		// Systematic resampling.
		s.particles, s.oldParticles = s.oldParticles[:0], s.particles
		offset := 1 - s.random.Float64()
		for i := range cumulativeWeights {
			parent, _ := slices.BinarySearch(cumulativeWeights[:], (float64(i)+offset)/particleCount*weightSum)
			s.particles = append(s.particles, s.oldParticles[parent*s.stride:][:s.stride]...)
		}
	}
	return total
}

// advanceParticle applies a random transition to r, and returns the particle's weight.
func (s *sampler) advanceParticle(r record) float64 {
	enabled := slices.Collect(s.iterateEnabled(r))
	if len(enabled) == 0 {
		return 0
	}
	t := enabled[s.random.IntN(len(enabled))]
	s.applyTransition(r, t)
	return float64(len(enabled)) * s.computeBackwardProbability(s.getSurvivors(r), t.vertex)
}

// computeBackwardProbability returns 1/k if lastRemoved is one of k vertices that can
// have been removed last, and otherwise 0. They are found greedily, and to miss one
// only lowers the estimate.
func (s *sampler) computeBackwardProbability(survivors graph.Set, lastRemoved int32) float64 {
	var removed, candidates []int32
	copy(s.goal, survivors)
	for v := range s.vertexCount {
		if survivors.Has(v) {
			continue
		}
		removed = append(removed, int32(v))
		if s.FindReceiver(v, survivors) != graph.None {
			candidates = append(candidates, int32(v))
			s.goal.Toggle(v)
		}
	}
	s.remainingWork -= s.vertexCount
	copy(s.common, s.getSurvivors(s.initial))
	s.removeUntilGoal(s.common, removed) // these removals are the same for every candidate
	removed = slices.DeleteFunc(removed, func(v int32) bool { return !s.common.Has(int(v)) })
	predecessorCount := 0
	for _, v := range candidates {
		copy(s.goal, survivors)
		copy(s.trial, s.common)
		s.goal.Toggle(int(v))
		if s.removeUntilGoal(s.trial, removed) == len(removed)-1 {
			predecessorCount++
		} else if v == lastRemoved {
			return 0
		}
	}
	if !slices.Contains(candidates, lastRemoved) { // a rule read the bit of its own vertex
		return 0
	}
	return 1 / float64(predecessorCount)
}

// removeUntilGoal removes from survivors, while the rules allow, the vertices that
// are not in s.goal. It returns their number.
func (s *sampler) removeUntilGoal(survivors graph.Set, vertices []int32) (removedCount int) {
	s.stack = append(s.stack[:0], vertices...)
	for ; len(s.stack) > 0; s.remainingWork-- {
		v := int(s.stack[len(s.stack)-1])
		s.stack = s.stack[:len(s.stack)-1]
		if survivors.Has(v) && !s.goal.Has(v) && s.FindReceiver(v, survivors) != graph.None {
			survivors.Toggle(v)
			s.stack = append(s.stack, s.dependents[v]...)
			removedCount++
		}
	}
	return removedCount
}
