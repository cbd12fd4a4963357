package heatmap_test

import (
	"image/color"
	"testing"

	"github.com/stretchr/testify/assert"

	"tggsolve/cmd/internal/heatmap"
)

func TestScaleIsCenteredOnUniformProbability(t *testing.T) {
	scale := heatmap.NewScale(100, 0.25)
	for probability, expected := range map[float64]float64{0: -1, 0.005: -0.5, 0.01: 0, 0.05: 0.5, 0.25: 1} {
		assert.InDelta(t, expected, scale.Position(probability), 1e-12, "probability %g", probability)
	}
	assert.Less(t, heatmap.NewScale(100, 0.0101).Position(0.0101), 0.02)
}

func TestLuminanceDecreases(t *testing.T) {
	computeLuminance := func(step int) uint8 {
		return color.GrayModel.Convert(heatmap.ColorAt(float64(step) / 10)).(color.Gray).Y
	}
	for step := -10; step < 10; step++ {
		assert.Greater(t, computeLuminance(step), computeLuminance(step+1), "step %d", step)
	}
}
