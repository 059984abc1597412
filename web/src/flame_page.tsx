// The page that `perfctl profile --save` writes, with its profile inside it.
import "./style.css";

import { render } from "preact";

import { caseName } from "./format";
import type { Profile } from "./types";

const profile = JSON.parse(document.getElementById("profile")!.textContent) as Profile;
render(<h1>{caseName(profile)}</h1>, document.body);
