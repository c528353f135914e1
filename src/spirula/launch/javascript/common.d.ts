/** One to three whole numbers. */
export type Size = number | readonly number[];
/** In OpenCL's words or in CUDA's. */
export type LaunchRange = ({globalSize: Size; localSize?: Size} | {grid: Size; block: Size}) & {
  globalOffset?: Size;
  /** The bytes of `extern __shared__` memory. */
  shared?: number;
  /** What takes the output of `printf`, in place of the console. */
  print?: (text: string) => void;
};
/** These stand for a GPUDevice and its like, so that no other declarations are needed. */
export interface Device { createComputePipeline(descriptor: any): any }
export interface DeviceBuffer { readonly size: number; mapAsync(...given: any[]): Promise<any> }
export interface DeviceTexture { readonly format: string; createView(descriptor?: any): any }
/** Bytes of no type, which any parameter takes. */
export type Bytes = ArrayBuffer | DataView;
/** What a `global` or `constant` pointer takes. */
export type Pointer<Elements> = Elements | Bytes | DeviceBuffer | null;
/** The members of a struct or the elements of an array, in order. */
export type Parts = readonly (number | bigint | boolean | Parts | ArrayBufferView | Bytes)[];
/** `data` has 1, 2 or 4 channels for each texel. `depth` also counts layers. */
export type KernelImage =
  | {data: ArrayBufferView; width: number; height?: number; depth?: number}
  | DeviceTexture;
export interface Sampler {
  normalized?: boolean;
  addressing?: "none" | "clamp-to-edge" | "clamp" | "repeat" | "mirrored-repeat";
  filter?: "nearest" | "linear";
}

/** A `local` pointer argument, to so many bytes of memory that each group has for itself. */
export declare class LocalMemory {
  constructor(byteLength: number);
  readonly byteLength: number;
}
/** The device lacks what a launch needs, or is lost. */
export declare class DeviceError extends Error {}
/** An assertion failed in a kernel that ran. */
export declare class KernelError extends Error {}
/** From now on, run on a GPUDevice of your own. */
export declare function useDevice(device: Device): void;
/** The GPUDevice that kernels run on, for making buffers and textures of your own. */
export declare function getDevice<Native extends Device = Device>(): Promise<Native>;
/** Copy a typed array to a new GPUBuffer, which stays on the device between launches. */
export declare function toDevice(array: ArrayBufferView | ArrayBuffer): Promise<DeviceBuffer>;
/** Fill a typed array from the start of a GPUBuffer, and return it. */
export declare function fromDevice<T extends ArrayBufferView>(buffer: DeviceBuffer, array: T): Promise<T>;
/** Fill a typed array from a program-scope variable, and return it. */
export declare function readVariable<T extends ArrayBufferView>(name: string, array: T): Promise<T>;
/** Fill a program-scope variable, which all the kernels share, from a typed array. */
export declare function writeVariable(name: string, array: ArrayBufferView): Promise<void>;
