# What perfd's own token needs. Nomad counts stopping a job as submitting one.
namespace "default" {
  capabilities = ["dispatch-job", "read-job", "submit-job"]
}
