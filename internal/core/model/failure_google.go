package model

import (
	"strings"
	"time"
)

// badKey is Google's reason for a wrong or expired key, which comes with status 400.
const badKey = "API_KEY_INVALID"

// rpcDetail is one of the details of an error from Google: ErrorInfo, RetryInfo or QuotaFailure.
type rpcDetail struct {
	Reason, RetryDelay string
	Violations         []struct{ QuotaID string }
}

// readDetails tells a day's allowance from a minute's. Google words both alike,
// and names a short delay even when the day's is used up.
func (f *Failure) readDetails(details []rpcDetail) {
	for _, d := range details {
		if d.Reason != "" {
			f.Kind += " " + d.Reason
		}
		if wait, err := time.ParseDuration(d.RetryDelay); err == nil && wait >= 0 {
			f.Wait = &wait
		}
		for _, v := range d.Violations {
			if strings.Contains(v.QuotaID, "PerDay") {
				f.Kind += " insufficient_quota"
			}
		}
	}
}
