package command

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	displayDelay   = 400 * time.Millisecond // a shorter job shows no bar
	redrawInterval = 100 * time.Millisecond
)

// A progressBar is drawn on standard error if that is a terminal. The zero value is ready to use.
type progressBar struct {
	mutex     sync.Mutex
	terminal  io.Writer
	startTime time.Time
	bar       *progressbar.ProgressBar
	total     int64
}

// start returns the callback for [ctmc.Options.Progress], or nil if there is no terminal.
func (p *progressBar) start() func(done, total int64) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return p.startOn(os.Stderr)
}

func (p *progressBar) startOn(terminal io.Writer) func(done, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.terminal == nil {
		p.terminal = terminal
		p.startTime = time.Now()
	}
	return p.update
}

func (p *progressBar) update(done, total int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.startTime) < displayDelay {
		return
	}
	if total == 0 {
		total = -1 // progressbar draws a spinner
	}
	if p.bar == nil || total != p.total || done < p.bar.State().CurrentNum {
		p.total = total
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.terminal), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(redrawInterval), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set64(done) // a failure to draw must not stop the job
}

// clear erases the bar, so that other output can follow.
func (p *progressBar) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
