const THEME_KEY = "perfd-theme";
const darkSystem = matchMedia("(prefers-color-scheme: dark)");

const isDark = (): boolean =>
  (localStorage.getItem(THEME_KEY) ?? (darkSystem.matches ? "dark" : "light")) === "dark";

function apply(): void {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  // A canvas does not follow a style sheet.
  dispatchEvent(new Event("themechange"));
}

export function toggleTheme(): void {
  localStorage.setItem(THEME_KEY, isDark() ? "light" : "dark");
  apply();
}

export function followTheme(): void {
  darkSystem.addEventListener("change", apply);
  apply();
}

export const themeColor = (name: string) => (): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
