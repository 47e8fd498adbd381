package measure

import (
	"context"
	"errors"
)

var errNeedsUnix = errors.New("measuring needs a Unix shell and process groups: on Windows, run it under WSL")

func prepareSystem() error { return errNeedsUnix }

func (r *runner) run(context.Context, command, limits) (ending, error) { return ending{}, errNeedsUnix }
