package measure

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// A progress shows how far a stage is: on a terminal in one line that changes,
// and in a log by a line now and then.
type progress struct {
	done  atomic.Int64
	close func()
}

func newProgress(w io.Writer, stage string, total int) *progress {
	interval, format, last := 15*time.Second, "%s\n", ""
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		interval, format, last = 250*time.Millisecond, "\r%-70s", "\n"
	}
	p := &progress{}
	began, ticker := time.Now(), time.NewTicker(interval)
	closing := make(chan struct{})
	fmt.Fprintf(w, format, stage)
	go func() {
		for {
			select {
			case <-ticker.C:
				fmt.Fprintf(w, format, stage+p.state(total, time.Since(began)))
			case closing <- struct{}{}:
				return
			}
		}
	}()
	p.close = func() {
		<-closing
		if last != "" {
			fmt.Fprintf(w, format+last, stage+p.state(total, time.Since(began)))
		}
	}
	return p
}

func (p *progress) add(steps int) { p.done.Add(int64(steps)) }

func (p *progress) state(total int, spent time.Duration) string {
	switch done := int(p.done.Load()); done {
	case total:
		return fmt.Sprint(": done in ", spent.Round(time.Second/10))
	case 0:
		return ""
	default:
		left := time.Duration(float64(spent) * float64(total-done) / float64(done))
		return fmt.Sprintf(": %d%%, about %v left", 100*done/total, left.Round(time.Second))
	}
}
