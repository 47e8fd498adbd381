package sandbox

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// A watcher learns from the kernel which files a test touched, so that a run
// costs the same however many input files there are.
type watcher struct {
	descriptor int // -1 once the kernel has refused
	folders    map[uint32]string
	buffer     [16 << 10]byte
}

func newWatcher() *watcher {
	descriptor, _ := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK) // -1 past the user's limit
	return &watcher{descriptor: descriptor, folders: map[uint32]string{}}
}

func (w *watcher) watch(root, folder string) {
	const changes = unix.IN_ATTRIB | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_DELETE_SELF | unix.IN_MOVE | unix.IN_MOVE_SELF
	id, err := unix.InotifyAddWatch(w.descriptor, filepath.Join(root, folder), changes)
	if err != nil {
		w.close()
		return
	}
	w.folders[uint32(id)] = folder
}

// touched returns the paths that were touched since it was last called, and
// whether those are all.
func (w *watcher) touched() (names []string, complete bool) {
	for {
		n, err := unix.Read(w.descriptor, w.buffer[:])
		if err != nil {
			return names, errors.Is(err, unix.EAGAIN)
		}
		for events := w.buffer[:n]; len(events) > 0; {
			id, mask := binary.NativeEndian.Uint32(events), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			switch name := strings.TrimRight(string(events[unix.SizeofInotifyEvent:end]), "\x00"); {
			case mask&unix.IN_Q_OVERFLOW != 0:
				names = append(names, ".")
			case mask&unix.IN_IGNORED != 0:
				delete(w.folders, id)
			default:
				names = append(names, filepath.Join(w.folders[id], name))
			}
			events = events[end:]
		}
	}
}

func (w *watcher) close() {
	if w.descriptor >= 0 {
		unix.Close(w.descriptor)
		w.descriptor = -1
	}
}
