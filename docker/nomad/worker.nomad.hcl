# What perfd's jobs are made from. Register it once for each class of machine:
#   nomad job run -var class=handheld -var server=http://perf.example.com:7077 worker.nomad.hcl

variable "class" {
  description = "A node class, as the project's `classes` names it"
  type        = string
}

variable "server" {
  description = "Where the nodes reach perfd"
  type        = string
}

variable "perfd" {
  description = "The program, on the nodes"
  default     = "/usr/bin/perfd"
}

variable "user" {
  description = "Whom builds and games run as"
  default     = "perfd"
}

variable "data" {
  description = "A folder of that user's, for the clones and the checkouts"
  default     = "/var/lib/perfd"
}

variable "memory_mb" {
  description = "The most that a build, or two games at once, may use"
  default     = 6144
}

job "perfd" {
  id        = "perfd-${var.class}"
  name      = "perfd-${var.class}"
  type      = "batch"
  node_pool = "perfd"

  # The payload is a ticket: the job's id, and a token for that job alone.
  parameterized {
    payload = "required"
  }

  constraint {
    attribute = "${node.class}"
    value     = var.class
  }

  group "worker" {
    # A ticket is removed once read, so a second try needs a new allocation.
    restart {
      attempts = 0
      mode     = "fail"
    }

    # perfd itself gives a job up after its third worker.
    reschedule {
      attempts       = 2
      interval       = "24h"
      delay          = "5s"
      delay_function = "constant"
    }

    task "work" {
      driver = "raw_exec"
      user   = var.user

      dispatch_payload {
        file = "ticket.json"
      }

      config {
        command = var.perfd
        args = [
          "node",
          "--server", var.server,
          "--ticket", "${NOMAD_TASK_DIR}/ticket.json",
          "--data", "${var.data}/${node.unique.name}",
          "--name", "${node.unique.name}/${NOMAD_SHORT_ALLOC_ID}",
        ]
      }

      resources {
        # All that node.hcl says a node has, so the job is alone there. It is no limit on the game.
        cpu    = 1000
        memory = var.memory_mb
      }
    }
  }
}
