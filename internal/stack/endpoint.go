package stack

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// endpoint is a service's place on loopback. It is kept, so that URLs survive a restart.
type endpoint struct {
	Port     int    `json:"port"`
	Password string `json:"password"`
}

func (e endpoint) address() string { return fmt.Sprintf("127.0.0.1:%d", e.Port) }

// endpoint loads or makes a service's password, and moves it to another port if its own is taken.
func (s *Stack) endpoint(service string) (endpoint, error) {
	path := s.path(service + ".json")
	var e endpoint
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		e.Password = rand.Text()
	} else if err != nil {
		return e, err
	} else if err := json.Unmarshal(saved, &e); err != nil {
		return e, fmt.Errorf("%s is damaged: %w", path, err)
	}
	for range 100 {
		if e.Port != 0 && free(e.address()) {
			saved, _ = json.Marshal(e) //nolint:gosec // the file exists to keep the password
			return e, WritePrivate(path, saved)
		}
		// Below the kernel's ephemeral range, so no outgoing connection takes the port before the service binds it.
		e.Port = 20000 + mathrand.IntN(12000) //nolint:gosec // not a secret
	}
	return e, errors.New("found no free port on 127.0.0.1")
}

// own reports whether a URL or key holds the password of this folder's service. A shell that has loaded the last
// run's settings passes them back in, and they must not be taken for a service that runs elsewhere.
func (s *Stack) own(service, setting string) bool {
	var e endpoint
	saved, err := os.ReadFile(s.path(service + ".json"))
	return err == nil && json.Unmarshal(saved, &e) == nil && strings.Contains(setting, e.Password)
}

func free(address string) bool {
	listener, err := net.Listen("tcp", address) //nolint:noctx // does not block
	return err == nil && listener.Close() == nil
}

// WritePrivate replaces a file with mode 0600. A crash leaves the old content or the new.
func WritePrivate(path string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
