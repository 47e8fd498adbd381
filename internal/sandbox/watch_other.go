//go:build !linux

package sandbox

// A watcher knows nothing here, so a sandbox looks at each of its files.
type watcher struct{}

func newWatcher() *watcher { return &watcher{} }

func (*watcher) watch(string, string) {}

func (*watcher) touched() (names []string, complete bool) { return nil, false }

func (*watcher) close() {}
