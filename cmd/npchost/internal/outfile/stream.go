package outfile

import (
	"errors"
	"os"
)

// Stream is a file that grows. Its first write replaces the old content as [Write] does, and
// the others add to that.
type Stream struct {
	name     string
	file     *os.File
	isDevice bool
}

// NewStream touches no file.
func NewStream(name string) *Stream { return &Stream{name: name} }

func (s *Stream) Write(data []byte) (int, error) {
	if s.file == nil {
		return len(data), explain(s.begin(data))
	}
	n, err := s.file.Write(data)
	return n, explain(err)
}

func (s *Stream) begin(data []byte) error {
	to, err := find(s.name)
	s.isDevice = to.isDevice()
	if err == nil && !s.isDevice {
		err = to.replace(data)
	}
	if err == nil {
		s.file, err = os.OpenFile(to.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	if err == nil && s.isDevice {
		_, err = s.file.Write(data)
	}
	return err
}

// Close waits for the file to reach the disk. It must have had a write.
func (s *Stream) Close() error {
	if s.isDevice {
		return explain(s.file.Close())
	}
	return explain(errors.Join(s.file.Sync(), s.file.Close()))
}
