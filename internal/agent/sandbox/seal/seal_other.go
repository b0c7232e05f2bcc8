//go:build !linux && !darwin && !windows

package seal

import (
	"errors"
	"time"
)

func command(argv []string) []string { return argv }

func self(time.Duration) error { return errors.ErrUnsupported }
