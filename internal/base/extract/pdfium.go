package extract

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"glassbox/internal/base/fault"
)

// pdfMemoryPages is 256 MiB in WebAssembly's pages of 64 KiB.
const pdfMemoryPages = 4096

// pdfEngine runs PDFium, Chrome's PDF library, as WebAssembly. Each file gets a
// fresh instance with limited memory and no files or network, which can be
// stopped in the middle of any loop. A parser in Go could not be.
var pdfEngine = struct {
	// turn is held while a file is read, which bounds memory. It guards the rest.
	turn chan struct{}
	// compiled outlives pool, so that only the first PDF waits for the compiler.
	compiled wazero.CompilationCache
	// pool is nil until a PDF arrives, and again after interrupt has ended it.
	pool      pdfium.Pool
	interrupt context.CancelFunc
}{turn: make(chan struct{}, 1)}

// withPDFium calls use with an instance whose calls fail once ctx ends or
// readTimeout passes. Waiting for a turn does not count against that time.
func withPDFium(ctx context.Context, use func(pdfium.Pdfium) error) error {
	select {
	case pdfEngine.turn <- struct{}{}:
		defer func() { <-pdfEngine.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if pdfEngine.pool == nil {
		if err := startPDFium(); err != nil {
			return fault.From(fmt.Errorf("start PDFium: %w", err))
		}
	}
	instance, err := pdfEngine.pool.GetInstance(readTimeout)
	if err != nil {
		return fault.From(fmt.Errorf("start a PDFium instance: %w", err))
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	disarm := context.AfterFunc(ctx, pdfEngine.interrupt)
	defer func() {
		// Kill drops the memory without running more of an instance that may be corrupt.
		if err := instance.Kill(); !disarm() || err != nil {
			_ = pdfEngine.pool.Close() // Nothing more can be done with a pool that fails to close.
			pdfEngine.pool = nil
		}
	}()
	err = use(instance)
	return cmp.Or(ctx.Err(), err)
}

func startPDFium() (err error) {
	if pdfEngine.compiled == nil {
		pdfEngine.compiled = wazero.NewCompilationCache()
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	ctx, pdfEngine.interrupt = context.WithCancel(ctx)
	pdfEngine.pool, err = webassembly.Init(webassembly.Config{
		Context:  ctx,
		MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // The default would mount the whole disk.
		Stdout:   io.Discard,
		Stderr:   io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(pdfEngine.compiled).
			WithMemoryLimitPages(pdfMemoryPages).
			WithCloseOnContextDone(true),
	})
	return err
}
