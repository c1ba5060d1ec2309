/* The calls of the program's that the sampler must hear of. */
#ifndef SCT_SESSION_SAMPLER_CALLS_H
#define SCT_SESSION_SAMPLER_CALLS_H

/* Redirects pthread_cancel, dlclose and the calls about signals. Only the first call does anything.
 */
void sct_sampler_calls_redirect(void);

#endif
