// Package heatmap colours probabilities of election by how far they are from uniform.
package heatmap

import (
	"image/color"
	"math"
)

// A Scale is centred on 1/n. It is linear from 0 to 1/n and logarithmic
// above, because a few vertices may be hundreds of times as likely as the rest.
type Scale struct {
	Center float64 // 1/n
	Max    float64
}

// NewScale returns the scale for a graph whose greatest probability is maxProbability.
// It reaches at least 2/n, so that a small bias gets a small change of colour.
func NewScale(vertexCount int, maxProbability float64) Scale {
	center := 1 / float64(vertexCount)
	return Scale{Center: center, Max: max(maxProbability, 2*center)}
}

// Position maps the probabilities 0, s.Center and s.Max to −1, 0 and 1.
func (s Scale) Position(probability float64) float64 {
	if probability <= s.Center {
		return probability/s.Center - 1
	}
	return math.Log(probability/s.Center) / math.Log(s.Max/s.Center)
}

// Color returns the colour of a probability.
func (s Scale) Color(probability float64) color.RGBA { return ColorAt(s.Position(probability)) }

// palette diverges in hue, from yellow through grey to blue. Its luminance
// decreases throughout, so that the two halves differ in greyscale too.
var palette = [...][3]float64{{255, 240, 150}, {244, 214, 150}, {198, 198, 198}, {84, 134, 190}, {8, 48, 107}}

// ColorAt returns the colour of a position, which it clamps to [−1, 1].
func ColorAt(position float64) color.RGBA {
	const last = len(palette) - 1
	offset := (min(1, max(-1, position)) + 1) / 2 * float64(last)
	index := max(0, min(int(offset), last-1))
	var channels [3]uint8
	for i := range channels {
		low, high := palette[index][i], palette[index+1][i]
		channels[i] = uint8(math.Round(low + (high-low)*(offset-float64(index))))
	}
	return color.RGBA{R: channels[0], G: channels[1], B: channels[2], A: 0xff}
}

// ChooseTextColor returns black or white, whichever is more legible on background.
func ChooseTextColor(background color.Color) color.Gray {
	const minLuminanceForBlackText = 125
	if color.GrayModel.Convert(background).(color.Gray).Y < minLuminanceForBlackText {
		return color.Gray{Y: 0xff}
	}
	return color.Gray{}
}
