package stateengine

import (
	"hash/maphash"
	"slices"

	"tggsolve/internal/enumerator"
	"tggsolve/internal/intern"
	"tggsolve/internal/parallel"
	"tggsolve/internal/ranked"
)

// On a large graph the values are long, so the exact sweep evaluates each signature once. It
// stops that at a layer of at least minStatesToAssessSharing states with too few for each signature.
const minVerticesForSharing, minStatesToAssessSharing, minStatesPerSignature = 80, 256, 3

func (s *exactSweep) divideSignatureInflows(layer *enumerator.Layer) (err error) {
	const signaturesPerTask = 64
	if s.signatures, err = s.classifier.listSignatures(layer); err != nil {
		return err
	}
	var arcCount int64
	exitRates := make([]uint32, len(s.signatures))
	for i := range s.signatures {
		exitRates[i] = s.signatures[i].exitRate
		arcCount += int64(len(s.signatures[i].inflows))
	}
	operations, err := s.startLayer(len(s.signatures), arcCount)
	if err != nil {
		return err
	}
	width, workerCount := s.width(), parallel.LimitWorkerCount(len(s.workers), operations)
	return parallel.RunRanges(s.ctx, workerCount, len(s.signatures), signaturesPerTask, func(worker, lo, hi int) error {
		w := &s.workers[worker]
		sums := w.resetSums((hi-lo)*width, s.values == nil)
		for i := range hi - lo {
			ranked.AddArcs(sums[i*width:][:width], s.values, s.signatures[lo+i].inflows, width)
		}
		w.divideSums(lo, exitRates[lo:hi], s.quotients, s.labels)
		return nil
	})
}

// shareValues gives the signatures of equal values one class, or ends the sharing.
func (s *exactSweep) shareValues(layer *enumerator.Layer) error {
	if s.classifier == nil {
		return nil
	}
	width, pool := s.width(), intern.NewPool[[]uint64](limbHasher{})
	var representatives, classes []class // by index in the pool, and by signature
	for value := range slices.Chunk(s.values, width) {
		index := pool.Intern(value)
		if int(index) == len(representatives) {
			representatives = append(representatives, class(len(classes)))
		}
		classes = append(classes, representatives[index])
	}
	s.classifier.assignClasses(func(index uint32) class { return classes[index] })
	if layer.StateCount < minStatesToAssessSharing || layer.StateCount >= minStatesPerSignature*len(classes) {
		return nil
	}
	return s.stopSharing(layer.StateCount)
}

// stopSharing gives each state a copy of the value of its class.
func (s *exactSweep) stopSharing(stateCount int) error {
	width, classifier := s.width(), s.classifier
	s.classifier, s.signatures = nil, nil
	if err := resizeValues(&s.sweep, &s.quotients, stateCount, width, 8*len(s.values)); err != nil {
		return err
	}
	for i := range stateCount {
		copy(s.quotients[i*width:][:width], s.values[int(classifier.classOf(i))*width:])
	}
	s.values, s.quotients = s.quotients, s.values
	return resizeValues(&s.sweep, &s.labels, stateCount, 1, 8*len(s.values))
}

type limbHasher struct{}

func (limbHasher) Hash(hash *maphash.Hash, x []uint64) {
	maphash.WriteComparable(hash, intern.MixWords(0, x...))
}

func (limbHasher) Equal(x, y []uint64) bool { return slices.Equal(x, y) }
