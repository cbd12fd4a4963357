package testkit

import (
	"testing"
	"time"
)

// ReportRatio times slow and fast alternately, so that both see the same noise, and
// reports the mean time of each and their ratio.
func ReportRatio(b *testing.B, slow, fast func()) {
	var durations [2]time.Duration
	for b.Loop() {
		for i, run := range [...]func(){slow, fast} {
			const minDuration = 200 * time.Millisecond
			start := time.Now()
			runCount := 0
			for ; time.Since(start) < minDuration; runCount++ {
				run()
			}
			durations[i] += time.Since(start) / time.Duration(runCount)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(durations[0].Seconds()/float64(b.N), "slow-s")
	b.ReportMetric(durations[1].Seconds()/float64(b.N), "fast-s")
	b.ReportMetric(float64(durations[0])/float64(durations[1]), "ratio")
}

// ReportTimePerItem reports a finished benchmark's time for each of the items in one run.
func ReportTimePerItem(b *testing.B, itemCount int, unit string) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(itemCount), "ns/"+unit)
}
