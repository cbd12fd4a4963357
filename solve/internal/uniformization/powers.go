package uniformization

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"tggsolve/internal/parallel"
	"tggsolve/solve/internal/stateengine"
)

const (
	// batchSize is the number of powers in one pass over the generator. Those of one lump fill a cache line.
	batchSize = 8
	// lumpsPerTask is the number of lumps that a worker takes at a time.
	lumpsPerTask = 512
	// minLumpsPerWorker is the layer size below which another worker costs more than it saves.
	minLumpsPerWorker = 8 * lumpsPerTask
	// flushThreshold is the probability below which a layer is dropped.
	flushThreshold = 1e-305
)

// A powerIterator generates the vectors v_k = p(0)·A^k, where A = I + Q/Λ and Λ is at
// least the greatest exit rate. A has no negative entry, so no digits cancel.
//
// A layer is fed only by the previous one, so one pass takes it through a whole batch of
// powers while it is in the cache.
type powerIterator struct {
	layers      []stateengine.LumpedLayer
	maxRate     float64 // Λ
	workerCount int

	order          int         // the first k of the next batch
	current        [][]float64 // v_k of one state of each lump, by layer
	firstLiveLayer int         // the layers before it are empty
	batches        [2][]float64
	taskMasses     [][2 * batchSize]float64
}

func newPowerIterator(chain *stateengine.LumpedChain, workerCount int) *powerIterator {
	p := &powerIterator{layers: chain.Layers, workerCount: workerCount}
	maxLumpCount := 0
	for _, layer := range p.layers {
		for _, exitRate := range layer.ExitRates {
			p.maxRate = max(p.maxRate, layer.DecodeRate(exitRate))
		}
		maxLumpCount = max(maxLumpCount, len(layer.ExitRates))
		p.current = append(p.current, make([]float64, len(layer.ExitRates)))
	}
	p.maxRate = cmp.Or(p.maxRate, 1)
	if chain.HasRoundedRates { // so that Λ − λ does not magnify the error of λ
		p.maxRate *= 2
	}
	p.current[0][0] = 1
	for i := range p.batches {
		p.batches[i] = make([]float64, batchSize*maxLumpCount)
	}
	p.taskMasses = make([][2 * batchSize]float64, 1+maxLumpCount/lumpsPerTask)
	return p
}

// advanceBatch computes the next batch of powers. For each layer that has any mass, it calls
// visit with a row of powers for each lump, and with two rows of masses: that of the
// transient states, and that of the absorbing ones.
func (p *powerIterator) advanceBatch(ctx context.Context, visit func(depth int, rows, masses []float64)) error {
	for depth := p.firstLiveLayer; depth < min(len(p.current), p.order+batchSize+1); depth++ {
		lumpCount := len(p.current[depth])
		rows, previousRows := p.batches[depth%2][:batchSize*lumpCount], p.batches[1-depth%2]
		if depth == p.firstLiveLayer && depth > 0 {
			clear(previousRows[:batchSize*len(p.current[depth-1])])
		}
		workerCount := min(p.workerCount, 1+lumpCount/minLumpsPerWorker)
		err := parallel.RunRanges(ctx, workerCount, lumpCount, lumpsPerTask, func(_, lo, hi int) error {
			p.taskMasses[lo/lumpsPerTask] = p.advanceLumps(depth, lo, hi, previousRows, rows)
			return nil
		})
		if err != nil {
			return err
		}
		masses := p.taskMasses[0][:]
		for task := 1; task*lumpsPerTask < lumpCount; task++ {
			floats.Add(masses, p.taskMasses[task][:])
		}
		visit(depth, rows, masses)
	}
	for p.firstLiveLayer < len(p.current)-1 && p.isLayerEmpty(p.firstLiveLayer) {
		p.firstLiveLayer++
	}
	p.order += batchSize
	return nil
}

func (p *powerIterator) isLayerEmpty(depth int) bool {
	return !slices.Contains(p.layers[depth].ExitRates, 0) && floats.Max(p.current[depth]) < flushThreshold
}

// advanceLumps takes the lumps lo to hi of a layer through the batch.
func (p *powerIterator) advanceLumps(
	depth, lo, hi int,
	previousRows, rows []float64,
) (masses [2 * batchSize]float64) {
	layer, current := &p.layers[depth], p.current[depth]
	inverseRate := 1 / p.maxRate
	for c := lo; c < hi; c++ {
		var in0, in1, in2, in3, in4, in5, in6, in7 float64 // scalars stay in registers
		for _, arc := range layer.Incoming(c) {
			source, rate := (*[batchSize]float64)(previousRows[batchSize*int(arc.Source):]), layer.DecodeRate(arc.Rate)
			in0, in1, in2, in3 = in0+rate*source[0], in1+rate*source[1], in2+rate*source[2], in3+rate*source[3]
			in4, in5, in6, in7 = in4+rate*source[4], in5+rate*source[5], in6+rate*source[6], in7+rate*source[7]
		}
		selfLoop := (p.maxRate - layer.DecodeRate(layer.ExitRates[c])) / p.maxRate
		mass := (*[batchSize]float64)(masses[:])
		if layer.ExitRates[c] == 0 {
			mass = (*[batchSize]float64)(masses[batchSize:])
		}
		row := (*[batchSize]float64)(rows[batchSize*c:])
		value, stateCount := current[c], float64(layer.StateCounts[c])
		for k, inflow := range &[batchSize]float64{in0, in1, in2, in3, in4, in5, in6, in7} {
			row[k] = value
			mass[k] += stateCount * value
			value = selfLoop*value + inverseRate*inflow
		}
		current[c] = value
	}
	return masses
}
