package model

import (
	"net/http"
	"strconv"
	"time"
)

const (
	retries      = 3
	firstBackoff = 250 * time.Millisecond
	longestWait  = time.Minute
)

// retrying sends a request again after a 429 or a 5xx.
type retrying struct{ http.RoundTripper }

func (r retrying) RoundTrip(request *http.Request) (*http.Response, error) {
	for try := 0; ; try++ {
		response, err := r.RoundTripper.RoundTrip(request)
		if err != nil || response.StatusCode != http.StatusTooManyRequests && response.StatusCode < 500 ||
			try == retries || request.GetBody == nil && request.Body != nil {
			return response, err
		}
		_ = response.Body.Close()
		wait := max(firstBackoff<<try, retryAfter(response.Header.Get("Retry-After")))
		if wait > longestWait {
			return nil, unavailable("%s is busy; try again in %s", request.URL.Host, wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-request.Context().Done():
			return nil, request.Context().Err()
		}
		if request = request.Clone(request.Context()); request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

// retryAfter reads a number of seconds or a date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	at, _ := http.ParseTime(header)
	return max(0, time.Until(at))
}
