package command

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

// The clock of synctest is simulated, so no test waits.
func TestProgressBar(t *testing.T) {
	for name, test := range map[string]struct {
		total    int64
		expected string
	}{
		"known total":   {total: 8, expected: "(2/8)"},
		"unknown total": {total: 0, expected: "(2/-)"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var bar progressBar
				var terminal strings.Builder
				update := bar.startOn(&terminal)
				update(1, test.total)
				assert.Empty(t, terminal.String(), "before displayDelay")

				time.Sleep(displayDelay)
				update(2, test.total)
				assert.Contains(t, terminal.String(), test.expected)

				terminal.Reset()
				bar.clear()
				assert.Regexp(t, `^\r +\r$`, terminal.String())
			})
		})
	}
}
