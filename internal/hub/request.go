package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	retries      = 3
	maxRedirects = 10
	longestPause = 6 * time.Minute // it outlasts the five minutes over which Hugging Face counts requests

	// linkedTag is the hash on the redirect to a large file, whose store knows neither hash nor commit.
	linkedTag = "X-Linked-Etag"
)

var (
	pauseUnit = time.Second
	stall     = 30 * time.Second // how long a server may send nothing
	transport = http.DefaultTransport.(*http.Transport).Clone()
)

func init() { transport.ResponseHeaderTimeout = stall }

// request gives a good answer to use, and tries again after any failure of either that may pass.
func (j Job) request(ctx context.Context, method string, use func(answer *http.Response, attempt int) error) error {
	request, err := retryablehttp.NewRequestWithContext(ctx, method, j.Address, nil)
	if err != nil {
		return err
	}
	if j.token != "" {
		request.Header.Set("Authorization", "Bearer "+j.token)
	}
	last := Transfer{Attempt: 1, Total: -1}
	request.SetResponseHandler(func(response *http.Response) error {
		defer response.Body.Close()
		switch {
		case hasLinkedHash(response):
		case response.StatusCode != http.StatusOK:
			return refusalError{response.StatusCode, response.Header}
		case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html"):
			return errors.New("the server sent a web page, perhaps a proxy's login, in place of the file")
		}
		return use(response, last.Attempt)
	})
	client := retryablehttp.Client{
		HTTPClient: &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		RetryMax:   retries, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if response == nil {
				err = errors.Unwrap(err) // without the address, which the caller gives
			}
			last.Failure, last.Pause = err, pauseAfter(last.Attempt, response, err)
			return ctx.Err() == nil && last.Pause > 0 && last.Pause <= longestPause, err
		},
		Backoff: func(_, _ time.Duration, _ int, _ *http.Response) time.Duration {
			j.report(last)
			last.Attempt++
			return last.Pause
		},
	}
	_, err = client.Do(request) //nolint:bodyclose // the handler has closed it
	switch refusal, _ := errors.AsType[refusalError](err); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case refusal.Code == http.StatusUnauthorized && j.token != "": // a stale token is refused even for a public file
		j.token = ""
		return j.request(ctx, method, use)
	case last.Pause > longestPause:
		return fmt.Errorf("%w, and asks for a pause of %s; try again after that", err, last.Pause)
	case last.Pause > 0:
		return fmt.Errorf("%w (tried %d times)", err, last.Attempt)
	}
	return err
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization") // which net/http would pass on to a subdomain or another port
	}
	if hasLinkedHash(next.Response) || len(earlier) >= maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func hasLinkedHash(r *http.Response) bool {
	return r.Request.Method == http.MethodHead && r.StatusCode < http.StatusBadRequest && r.Header.Get(linkedTag) != ""
}

// A refusalError is a server's answer that it will not give the file.
type refusalError struct {
	Code   int
	Header http.Header
}

func (e refusalError) Error() string {
	return fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code))
}

// pauseAfter doubles with each attempt. It is 0 if nothing failed, or another attempt would only repeat the failure.
func pauseAfter(attempt int, response *http.Response, failure error) time.Duration {
	unit := pauseUnit << (attempt - 1)
	refusal, _ := errors.AsType[refusalError](failure)
	limited, asked := refusal.Code == http.StatusTooManyRequests, askedPause(refusal.Header)
	switch {
	case response == nil: // so that a machine with no network soon hears so
		return unit
	case limited && asked <= 0: // together these come to nearly the longest
		return 45 * unit
	case limited || refusal.Code >= http.StatusInternalServerError || errors.Is(failure, errBrokeOff):
		return max(asked, 10*unit)
	}
	return 0
}

// spentQuota matches a RateLimit header that leaves no requests, and gives the whole seconds until there are more.
var spentQuota = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,9})`)

// askedPause reads RateLimit, or else Retry-After, which the library reads only beside some statuses.
func askedPause(header http.Header) time.Duration {
	if quota := spentQuota.FindStringSubmatch(header.Get("Ratelimit")); quota != nil {
		pause, _ := time.ParseDuration(quota[1] + "s")
		return pause + time.Second // for the fraction
	}
	limited := &http.Response{StatusCode: http.StatusTooManyRequests, Header: header}
	return retryablehttp.DefaultBackoff(0, 0, 0, limited).Round(time.Second)
}
