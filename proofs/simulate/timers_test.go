package simulate

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTimersExpireInOrder(t *testing.T) {
	const vertexCount = 20
	random := rand.New(rand.NewPCG(1, 0))
	q := newTimerQueue(vertexCount)
	deadlines, now := map[int32]float64{}, 0.0
	for range 20_000 {
		switch v := random.Int32N(vertexCount); random.IntN(10) {
		case 0:
			q.stop(v)
			delete(deadlines, v)
		case 1:
			expired, deadline, ok := q.expire()
			require.Equal(t, len(deadlines) > 0, ok)
			for other := range maps.Values(deadlines) {
				require.LessOrEqual(t, deadline, other)
			}
			require.InDelta(t, deadlines[expired], deadline, 0)
			delete(deadlines, expired)
			if now = deadline; !ok {
				q.clear()
			}
		default:
			deadlines[v] = now + float64(random.IntN(100))/8 // with ties
			q.start(v, deadlines[v])
		}
	}
}
