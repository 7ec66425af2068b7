// Package spool keeps an upload's files out of memory while they wait to be forwarded. They are encrypted under a key
// that is never stored, so no text is left on the disk for a purge to miss.
package spool

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"io"
	"os"
)

// Spool is one temporary file, which has no name.
type Spool struct {
	file  *os.File
	block cipher.Block
	size  int64
}

// New makes a spool in the system's folder for temporary files.
func New() (*Spool, error) {
	key := make([]byte, 32)
	rand.Read(key)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "memoryguard-upload-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Where an open file cannot be removed, Close does it.
	return &Spool{file: file, block: block}, nil
}

// Close frees the room on the disk.
func (s *Spool) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

// Entry is one file's content, until its spool is closed.
type Entry struct {
	Size int64

	spool  *Spool
	offset int64
}

// Add copies content to its end.
func (s *Spool) Add(content io.Reader) (entry *Entry, err error) {
	entry = &Entry{spool: s, offset: s.size}
	entry.Size, err = io.Copy(cipher.StreamWriter{S: entry.stream(), W: s.file}, content)
	s.size += entry.Size
	return entry, err
}

// stream differs for each entry, since the offset is the upper half of its counter.
func (e *Entry) stream() cipher.Stream {
	counter := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(counter, uint64(e.offset))
	return cipher.NewCTR(e.spool.block, counter)
}

// Open reads the content from its start.
func (e *Entry) Open() io.Reader {
	return cipher.StreamReader{S: e.stream(), R: io.NewSectionReader(e.spool.file, e.offset, e.Size)}
}

// Bytes is the whole content, for a caller that has checked Size.
func (e *Entry) Bytes() ([]byte, error) {
	content := make([]byte, e.Size)
	_, err := io.ReadFull(e.Open(), content)
	return content, err
}
