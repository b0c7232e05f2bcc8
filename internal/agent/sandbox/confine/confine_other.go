//go:build !linux && !darwin && !windows

package confine

import (
	"errors"
	"time"
)

func command(argv []string) []string { return argv }

func self(time.Duration) error { return errors.ErrUnsupported }
