package confine

import (
	"fmt"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func command(argv []string) []string { return argv }

func self(cpu time.Duration) error {
	if err := enterJob(cpu); err != nil {
		return fmt.Errorf("enter a job object: %w", err)
	}
	if err := lowerIntegrity(); err != nil {
		return fmt.Errorf("lower the integrity level: %w", err)
	}
	return nil
}

// enterJob forbids child processes.
func enterJob(cpu time.Duration) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation = windows.JOBOBJECT_BASIC_LIMIT_INFORMATION{
		LimitFlags:              windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS | windows.JOB_OBJECT_LIMIT_PROCESS_TIME,
		ActiveProcessLimit:      1,
		PerProcessUserTimeLimit: cpu.Nanoseconds() / 100,
	}
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// lowerIntegrity forbids writing to the person's files and processes.
func lowerIntegrity() error {
	var token windows.Token
	if err := windows.OpenProcessToken(windows.CurrentProcess(), windows.TOKEN_ADJUST_DEFAULT|windows.TOKEN_QUERY, &token); err != nil {
		return err
	}
	defer token.Close()
	low, err := windows.CreateWellKnownSid(windows.WinLowLabelSid)
	if err != nil {
		return err
	}
	label := windows.Tokenmandatorylabel{Label: windows.SIDAndAttributes{Sid: low, Attributes: windows.SE_GROUP_INTEGRITY}}
	return windows.SetTokenInformation(token, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(&label)), label.Size())
}
