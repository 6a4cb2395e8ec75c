// Where a browser is, and the flags that make Chromium draw in software.
import { execSync } from "node:child_process";

export const onPath = (program) => execSync(`command -v ${program}`).toString().trim();

const QUIET = "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
export const WEBGL = `${QUIET} --use-angle=swiftshader --enable-unsafe-swiftshader --autoplay-policy=document-user-activation-required`;
export const WEBGPU = `${WEBGL} --enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader`;
