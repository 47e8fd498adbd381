package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file's size, both as stored and once decompressed.
const (
	MaxStreamed = 16 << 30  // for Open
	MaxWhole    = 256 << 20 // for ReadFile
)

// Open opens a text file, which may be gzipped and may start with the
// byte-order mark of UTF-8 or UTF-16. Every error, from Open or from reading,
// is an *Error.
func Open(path string) (io.ReadCloser, error) {
	return OpenLimited(path, MaxStreamed)
}

// OpenLimited is Open for a file of at most limit bytes.
func OpenLimited(path string, limit int64) (io.ReadCloser, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, FileError(path, err)
	}
	return decode(file, path, limit)
}

// OpenFS is Open for a file of fsys, which messages call shown.
func OpenFS(fsys fs.FS, name, shown string) (io.ReadCloser, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, FileError(shown, err)
	}
	return decode(file, shown, MaxStreamed)
}

// FileError turns a failure to open or read the user's file into an *Error.
func FileError(path string, err error) error {
	if _, ours := errors.AsType[*Error](err); ours {
		return err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Errorf(path, 0, "no such file or folder")
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return Errorf(path, 0, "cannot be read: %v", err)
}

func decode(file fs.File, shown string, limit int64) (io.ReadCloser, error) {
	text := &textFile{Closer: file, shown: shown, limit: limit}
	if err := text.start(file); err != nil {
		file.Close()
		return nil, FileError(shown, err)
	}
	return text, nil
}

// A textFile yields a file's decoded text, up to a limit.
type textFile struct {
	io.Closer
	decoded     io.Reader
	shown       string
	size, limit int64
}

func (t *textFile) start(file fs.File) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return Errorf(t.shown, 0, "is a folder, not a file")
	case info.Size() > t.limit:
		return t.tooLarge()
	}
	stored := bufio.NewReaderSize(file, 64<<10)
	var plain io.Reader = stored
	// A failure to peek comes back at the first read.
	if magic, _ := stored.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		if plain, err = gzip.NewReader(stored); err != nil {
			return err
		}
	}
	t.decoded = transform.NewReader(plain, unicode.BOMOverride(transform.Nop))
	return nil
}

func (t *textFile) Read(p []byte) (int, error) {
	n, err := t.decoded.Read(p)
	if t.size += int64(n); t.size > t.limit {
		return 0, t.tooLarge()
	}
	if err != nil && err != io.EOF {
		return n, FileError(t.shown, err)
	}
	return n, err
}

func (t *textFile) tooLarge() error {
	return Errorf(t.shown, 0, "holds more than the limit of %d MiB", t.limit>>20)
}
