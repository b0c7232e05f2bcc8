// Package gocache is a GOCACHEPROG for confined builds. It reads through to the
// host's build cache, so that nothing is compiled twice, and writes only to its own.
//
// Both folders have the go command's layout, and it trims ours as usual.
package gocache

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"glassbox/internal/base/atomicfile"
)

type request struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte
	BodySize           int64
}

type response struct {
	ID            int64
	Err           string     `json:",omitempty"`
	KnownCommands []string   `json:",omitempty"`
	Miss          bool       `json:",omitempty"`
	OutputID      []byte     `json:",omitempty"`
	Size          int64      `json:",omitempty"`
	Time          *time.Time `json:",omitempty"`
	DiskPath      string     `json:",omitempty"`
}

// OwnFolder is where the go command that started this process would keep its cache.
func OwnFolder() string {
	if dir := os.Getenv("GOCACHE"); filepath.IsAbs(dir) {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "go-build")
}

// Serve answers the go command until it closes.
func Serve(in io.Reader, out io.Writer, own, host string) error {
	requests, responses := json.NewDecoder(bufio.NewReader(in)), json.NewEncoder(out)
	answer := response{KnownCommands: []string{"get", "put", "close"}}
	for {
		if err := responses.Encode(answer); err != nil {
			return err
		}
		var r request
		var body []byte
		err := requests.Decode(&r)
		if err == nil && r.BodySize > 0 {
			err = requests.Decode(&body)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case r.Command == "close":
			return responses.Encode(response{ID: r.ID})
		case len(r.ActionID) == 0 || r.Command == "put" && len(r.OutputID) == 0:
			answer = response{Err: "the request has no id"}
		case r.Command == "put":
			answer = put(own, r, body)
		default:
			if answer = get(own, r.ActionID); answer.Miss {
				answer = get(host, r.ActionID)
			}
		}
		answer.ID = r.ID
	}
}

// file names an action's entry ("a") or an output's data ("d").
func file(dir string, id []byte, kind string) string {
	return filepath.Join(dir, fmt.Sprintf("%02x", id[0]), fmt.Sprintf("%x-%s", id, kind))
}

func get(dir string, action []byte) response {
	var found response
	var named []byte
	var nanoseconds int64
	entry, _ := os.ReadFile(file(dir, action, "a"))
	if _, err := fmt.Sscanf(string(entry), "v1 %x %x %d %d", &named, &found.OutputID, &found.Size, &nanoseconds); err != nil {
		return response{Miss: true}
	}
	found.DiskPath, found.Time = file(dir, found.OutputID, "d"), new(time.Unix(0, nanoseconds))
	if info, err := os.Stat(found.DiskPath); err != nil || !info.Mode().IsRegular() || info.Size() != found.Size {
		return response{Miss: true}
	}
	return found
}

func put(dir string, r request, body []byte) response {
	data := file(dir, r.OutputID, "d")
	err := atomicfile.Write(data, body)
	if err == nil {
		err = atomicfile.Write(file(dir, r.ActionID, "a"), fmt.Appendf(nil, "v1 %x %x %20d %20d\n", r.ActionID, r.OutputID, len(body), time.Now().UnixNano()))
	}
	if err != nil {
		return response{Err: err.Error()}
	}
	return response{DiskPath: data}
}
