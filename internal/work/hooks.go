package work

import "context"

// ReportProgress calls progress, unless it is nil.
func ReportProgress(progress func(done, total int64), done, total int64) {
	if progress != nil {
		progress(done, total)
	}
}

// StartMonitor returns the result of monitor, or ctx if that is nil.
func StartMonitor(
	ctx context.Context, monitor func(context.Context) (context.Context, context.CancelFunc),
) (context.Context, context.CancelFunc) {
	if monitor == nil {
		return ctx, func() {}
	}
	return monitor(ctx)
}
