// The page that `perfctl profile --save` writes, with its profile inside it.
import "./style.css";

import { render } from "preact";

import { ProfileCard } from "./flame/profile";
import { caseName } from "./format";
import type { Profile } from "./types";

// The dashboard stores a choice of theme, but a CI service may show this page with storage denied.
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
function followSystem(): void {
  document.documentElement.dataset.theme = darkSystem.matches ? "dark" : "light";
}
darkSystem.addEventListener("change", followSystem);
followSystem();

const profile = JSON.parse(document.getElementById("profile")!.textContent) as Profile;
document.title = `Profile of ${caseName(profile)}`;
render(
  <main>
    <h1>{document.title}</h1>
    <ProfileCard profile={profile} />
  </main>,
  document.body.appendChild(document.createElement("div")),
);
