package local

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// The test binary stands in for llama-server, so that these tests need no
// model. e2e/model runs the real one.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "--model" {
		fmt.Println(serverDouble())
		os.Exit(1)
	}
	m.Run()
}

// launch is how the double was started.
type launch struct {
	Flags map[string]string
	Env   []string
}

// serverDouble refuses unknown flags and wrong keys, and is loading at first.
// Words in the model's file name choose its behaviour.
func serverDouble() error {
	flags := flag.NewFlagSet("llama-server", flag.ExitOnError)
	flags.Bool("jinja", false, "")
	for name := range strings.FieldsSeq("model alias host port parallel ctx-size reasoning-budget temp top-p top-k min-p") {
		flags.String(name, "", "")
	}
	_ = flags.Parse(os.Args[1:])
	seen := launch{Flags: map[string]string{}, Env: os.Environ()}
	flags.Visit(func(f *flag.Flag) { seen.Flags[f.Name] = f.Value.String() })
	named := func(word string) bool { return strings.Contains(filepath.Base(seen.Flags["model"]), word) }
	if named("broken") {
		return fmt.Errorf("error loading model: tensor data is not within the file bounds")
	}

	var requests atomic.Int32
	return http.ListenAndServe(net.JoinHostPort(seen.Flags["host"], seen.Flags["port"]), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer "+os.Getenv("LLAMA_API_KEY"):
			w.WriteHeader(http.StatusUnauthorized)
		case requests.Add(1) == 1 || named("endless"):
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/props":
			fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%s},"chat_template_caps":{"supports_tools":%t}}`,
				seen.Flags["ctx-size"], !named("plain"))
		case r.URL.Path == "/v1/crash":
			fmt.Fprintln(os.Stderr, "failed to allocate buffer")
			os.Exit(9)
		default:
			_ = json.NewEncoder(w).Encode(seen)
		}
	}))
}

// ggufHeader makes a file's metadata, with the window behind values that must be skipped.
func ggufHeader(window uint32) []byte {
	var out bytes.Buffer
	for _, value := range []any{
		[]byte(ggufMagic), uint32(3), uint64(0), uint64(5),
		"general.architecture", uint32(ggufString), "qwen3",
		"general.tags", uint32(ggufArray), uint32(ggufString), uint64(2), "chat", "small",
		"general.sampling.temp", uint32(6), float32(0.6),
		"clip.context_length", uint32(ggufUint32), uint32(77),
		"qwen3.context_length", uint32(ggufUint32), window,
	} {
		if text, ok := value.(string); ok {
			_ = binary.Write(&out, binary.LittleEndian, uint64(len(text)))
			value = []byte(text)
		}
		_ = binary.Write(&out, binary.LittleEndian, value)
	}
	return out.Bytes()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, name string, content []byte) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, content, 0o600))
	return path
}
