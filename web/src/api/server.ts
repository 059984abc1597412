// What every page knows of the server.
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { Project, Status } from "../types";

interface Server {
  /** The last that it gave. */
  status: Status;
  isAnswering: boolean;
  /** How often it has come back after an outage. */
  recoveries: number;
  /** Asks for the status now, and so for whatever has changed. */
  refresh: () => void;
}

export const ServerContext = createContext<Server | null>(null);
export const useServer = (): Server => useContext(ServerContext)!;

/** Nothing for a name that only an upload gives. */
export const useProjectNamed = (name: string | undefined): Project | undefined =>
  useServer().status.projects.find((one) => one.name === name);
